#!/bin/sh
# Run a command, and again after a growing wait if it fails. Docker's own restart policy cannot spare
# one exit status, and Discord resets the token of a bot that logs in 1,000 times in a day.
wait_for=${FIRST_WAIT:-5}
delay=$wait_for
# $! is set as a child starts. A variable of ours would still name the previous child for a moment.
trap 'kill -TERM "$!" 2>/dev/null; wait "$!"; exit 0' TERM INT

while :; do
    began=$(date +%s)
    "$@" &
    wait "$!"
    status=$?
    case $status in
        0) exit 0 ;;
        78)
            # To exit would be to be restarted, so stay, unhealthy, until someone mends the settings.
            echo "Not starting again until this is mended and the container is restarted." >&2
            delay=2147483647
            ;;
        *)
            [ $(($(date +%s) - began)) -lt 600 ] || delay=$wait_for
            echo "Ended with status $status. Starting again in $delay s." >&2
            ;;
    esac
    sleep "$delay" &
    wait "$!"
    delay=$((delay * 2 > 300 ? 300 : delay * 2))
done
