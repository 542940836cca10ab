#!/usr/bin/env bash
# Installs the last commit in each way that docs/guides/install.md offers, and runs each result in an empty folder.
# Needs Go, git, tar and Python 3.11 or later. It compiles the program twice, so .ci/run leaves it out.
set -euo pipefail
cd "$(dirname "$0")/.."
module=$(go list -m) commit=$(git rev-parse HEAD) version=v0.0.0-check
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git clone --quiet . "$work/agora"

simulate() (
	cd "$(mktemp -d "$work/empty.XXXXXX")"
	"$@" | grep -F "Xenos (builtin): success"
)

echo "== from a git URL"
(
	cd "$work"
	export GIT_CONFIG_GLOBAL=$work/gitconfig GOPRIVATE=$module GOBIN=$work/bin
	git config --global url."file://$work/agora".insteadOf "https://$module"
	go install "$module/cmd/agora-server@$commit"
)
simulate "$work/bin/agora-server" simulate

echo "== from a release archive"
target=$(go env GOOS)/$(go env GOARCH)
name=agora-server_${version}_${target/\//_}
"$work/agora/scripts/release.sh" "$version" "$target"
(cd "$work/agora/dist/$version" && sha256sum --check SHA256SUMS && tar -xzf "$name.tar.gz" -C "$work")
simulate "$work/$name/agora-server" simulate

echo "== the Python package from a wheel"
python3 -m venv "$work/venv"
"$work/venv/bin/pip" wheel --quiet --disable-pip-version-check --wheel-dir "$work/wheels" "$work/agora/python"
rm -rf "$work/agora"
"$work/venv/bin/pip" install --quiet --disable-pip-version-check --no-index "$work"/wheels/*.whl
cd "$(mktemp -d "$work/empty.XXXXXX")"
cat >buyer.py <<'END'
from agora_client import Buyer

with Buyer() as buyer:
    buyer.buy(buyer.get_offers({"item": "black olives", "quantity": 4})[0])
END
"$work/$name/agora-server" simulate --agent "Xenos=$work/venv/bin/python buyer.py" | grep -F "Receipts  r1"
