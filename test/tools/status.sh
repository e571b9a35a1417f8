# status.sh N COMMAND...: succeeds if COMMAND exits with N. Its stderr joins its stdout.
wanted=$1
shift
"$@" 2>&1
status=$?
[ "$status" = "$wanted" ] || { echo "exit status $status, not $wanted" >&2; exit 1; }
