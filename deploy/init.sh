#!/bin/sh
# Fills the volumes of docker-compose.yml. It runs at every start, and keeps the secrets that exist.
set -eu
umask 077

# has_content takes an empty file for one that a crash left unfinished.
has_content() { [ -s "$1" ]; }

# give OWNER FOLDER hands files to a service's user. Only root can, and only root has to.
give() { [ "$(id -u)" != 0 ] || chown -R "$1" "$2/"; }

make_secret() { has_content "$1" || od -An -N24 -tx1 /dev/urandom | tr -d ' \n' >"$1"; }

# add_user USER FILE lets a user into Mosquitto, with the password in that file.
add_user() {
	make_secret "$2"
	mosquitto_passwd -b /secrets/mosquitto/passwords "$1" "$(cat "$2")"
}

on_sqlite() { [ -e /workspace/conversations/.agora/agora.db ]; }
on_postgres() { has_content /secrets/postgres/password; }

prepare_postgres() {
	if on_sqlite; then
		echo 'These volumes hold a market on SQLite. Start the cluster beside it with "-p agora-cluster", or delete it with "down --volumes".' >&2
		exit 1
	fi
	make_secret /secrets/postgres/password
}

write_environment() {
	if on_postgres; then
		echo 'This market is kept in PostgreSQL, which only "--profile cluster" starts.'
		export AGORA_DATABASE="postgres://agora:$(cat /secrets/postgres/password)@postgres:5432/agora"
		printf '%s\n' "AGORA_DATABASE='$AGORA_DATABASE'" "AGORA_BROKER_USER='agora-server.{n}'" >/secrets/server/environment
	else
		echo "AGORA_BROKER_USER=agora-server" >/secrets/server/environment
	fi
}

copy_configurations() {
	find /workspace/configurations/ -mindepth 1 -delete
	cp -R /source/. /workspace/configurations
	agora-server validate --dir /workspace
	give "$FILE_OWNER" /workspace/configurations
}

create_tokens() {
	# Without its database a token is worth nothing.
	tokens=$(agora-server token list --dir /workspace)
	echo "$tokens" | grep -qw -e admin -e viewer || rm -f /secrets/server/*-token
	for role in admin viewer; do
		file=/secrets/server/$role-token
		has_content "$file" || agora-server token create --dir /workspace --role "$role" >"$file"
	done
	give "$FILE_OWNER" /workspace/conversations
}

create_passwords() {
	touch /secrets/mosquitto/passwords
	give root:root /secrets/mosquitto # or mosquitto_passwd objects to the file's owner
	for user in agora-server agora-server.1 agora-server.2 agora-server.3 agora-server.4 \
		agora-server.5 agora-server.6 agora-server.7 agora-server.8; do
		add_user "$user" /secrets/server/password
	done
	add_user viewer /secrets/server/viewer-password
	mkdir -p /secrets/server/passwords
	for id in $REMOTE_AGENTS; do
		add_user "$id" "/secrets/server/passwords/$id"
	done
	give "$FILE_OWNER" /secrets/server
	for id in $JOINED_AGENTS; do
		add_user "$id" "/secrets/agents/$id/password"
		give "$FILE_OWNER" "/secrets/agents/$id"
	done
	give mosquitto:mosquitto /secrets/mosquitto
}

if [ "${1:-}" = postgres ]; then
	prepare_postgres
	exit
fi

write_environment
copy_configurations
create_tokens
create_passwords

cat <<'EOF'
The market will be at http://127.0.0.1:8080. To sign in, print a token:
  docker compose exec server cat /private/admin-token     (or viewer-token, which only reads)
and send it as "Authorization: Bearer TOKEN".
EOF
