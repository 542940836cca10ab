#!/bin/sh
# Serves a small open chat model, SmolLM3-3B (Apache-2.0), with Ollama.
set -eu

usage() {
	cat <<'USAGE'
usage: local-model.sh [PORT]

Serves SmolLM3-3B as "smollm3" at http://127.0.0.1:PORT/v1 (default port 11434, as Ollama's).
Needs ollama on PATH. The first run also needs curl, Python 3.10 or later with venv, 8 GB of memory
and 10 GB of disk: it fetches 6.2 GB from huggingface.co and keeps 1.9 GB.

  AGORA_MODEL_CACHE   where the model is kept (default ~/.cache/agora/models)
USAGE
}

repository=HuggingFaceTB/SmolLM3-3B
checksums='e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd  model-00001-of-00002.safetensors
6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43  model-00002-of-00002.safetensors'

scripts=$(dirname "$0")
cache=${AGORA_MODEL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/agora/models}
work=$cache/smollm3.work

fail() {
	echo "local-model.sh: $*" >&2
	exit 1
}

need() {
	for program; do
		command -v "$program" >/dev/null || fail "$program is not on PATH"
	done
}

# fetch resumes an interrupted download. Only a whole file gets its final name.
fetch() {
	[ -f "$work/$1" ] && return
	echo "fetching $repository/$1" >&2
	curl --fail --location --retry 3 --continue-at - --progress-bar \
		--output "$work/$1.part" "https://huggingface.co/$repository/resolve/main/$1"
	mv "$work/$1.part" "$work/$1"
}

create_model() {
	need curl python3 shasum
	mkdir -p "$work"
	python3 -m venv "$work/venv"
	"$work/venv/bin/pip" install --quiet --disable-pip-version-check -r "$scripts/local-model-requirements.txt"
	for file in config.json tokenizer.json tokenizer_config.json $(echo "$checksums" | cut -d ' ' -f 3); do
		fetch "$file"
	done
	(cd "$work" && echo "$checksums" | shasum --algorithm 256 --check >&2) ||
		fail "the weights are not the expected ones: delete $work and run again"
	"$work/venv/bin/python" "$scripts/local-model-convert.py" "$work" "$work/smollm3.gguf"
	cp "$scripts/local-model.Modelfile" "$work/Modelfile"
	ollama create smollm3 --file "$work/Modelfile"
	rm -r "$work"
}

port=${1:-11434}
case $port in
-h | --help) usage && exit 0 ;;
*[!0-9]*) usage >&2 && exit 2 ;;
esac

need ollama
export OLLAMA_HOST="127.0.0.1:$port" OLLAMA_MODELS="$cache/ollama" OLLAMA_NO_CLOUD=1
# One slot that stays loaded keeps the start of the prompt cached from one call to the next.
export OLLAMA_NUM_PARALLEL=1 OLLAMA_KEEP_ALIVE=-1
if ollama list >/dev/null 2>&1; then
	fail "another Ollama answers on port $port: stop it, or name another port"
fi

mkdir -p "$cache"
ollama serve >"$cache/ollama.log" 2>&1 &
server=$!
trap 'kill "$server" 2>/dev/null' EXIT
trap 'exit 130' INT TERM
until ollama list >/dev/null 2>&1; do
	kill -0 "$server" 2>/dev/null || fail "Ollama did not start: see $cache/ollama.log"
	sleep 1
done
ollama show smollm3 >/dev/null 2>&1 || create_model

echo "Ready. Try: agora-server simulate --model ollama:smollm3 --base-url http://127.0.0.1:$port/v1" >&2
wait "$server"
