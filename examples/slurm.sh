#!/usr/bin/env bash
# Runs sokobatch on a Slurm cluster: a job array with a task for each shard, then a job that merges.
set -euo pipefail

usage() {
  cat >&2 <<'USAGE'
Usage: slurm.sh [--all] SHARDS FOLDER [SBATCH_OPTION...] -- solve|optimize PATH... [OPTION...]

  slurm.sh 64 results/night --cpus-per-task=8 --mem=32G --time=12:00:00 -- solve packs -t 10m

FOLDER becomes the merged run. The shards go to FOLDER/shards and the logs to FOLDER/logs.
Run the same command again to submit only the shards that are neither finished nor in the queue.
Each resumes where it stopped.

  --all      Submit the finished shards too, to catch up with levels that have changed
  SOKOBATCH  The program, which every node must see (default: sokobatch on PATH)
USAGE
  exit 2
}

fail() {
  echo "error: $*" >&2
  exit 2
}

# Slurm runs a copy of this script for each job, as: --job PROGRAM FOLDER SHARDS ARGUMENT...
job() {
  local program=$1 folder=$2 shards=$3 command=$4 shard status=0
  shift 4
  if [[ $command == merge ]]; then
    for ((shard = 1; shard <= shards; shard++)); do
      set -- "$@" "$folder/shards/$shard"
    done
    set -- merge --out "$folder" "$@"
  else
    shard=$SLURM_ARRAY_TASK_ID
    set -- "$command" --shard "$shard/$shards" --out "$folder/shards/$shard" --resume "$@"
  fi
  # The program gets SIGTERM too. Outlive it, so that it can save its rows before the job ends.
  trap : TERM
  "$program" "$@" || status=$?
  # Status 1 says only that a level has no answer, which is no failure of the job.
  exit $((status == 1 ? 0 : status))
}

is_finished() {
  [[ ! -e $1/.unfinished ]] && grep -qs '"finished": true' "$1/run.json"
}

# queued NAME SQUEUE_OPTION...: this user's jobs of that name, with a line for each task.
queued() {
  squeue --noheader --array --user="$(id -u)" --name="$1" "${@:2}"
}

joined() {
  local IFS=$1
  echo "${*:2}"
}

if [[ ${1:-} == --job ]]; then
  job "${@:2}"
fi

all=false
if [[ ${1:-} == --all ]]; then
  all=true
  shift
fi
[[ $# -ge 4 && $1 =~ ^[1-9][0-9]*$ ]] || usage
shards=$1 folder=$2 options=()
shift 2
while [[ $# -gt 0 && $1 != -- ]]; do
  options+=("$1")
  shift
done
[[ ${2:-} == solve || ${2:-} == optimize ]] || usage
shift
program=$(command -v "${SOKOBATCH:-sokobatch}") || fail "cannot find ${SOKOBATCH:-sokobatch}"
command -v sbatch >/dev/null || fail "cannot find sbatch: run this where jobs are submitted"

mkdir -p "$folder/shards" "$folder/logs"
folder=$(cd "$folder" && pwd -P)
name=sokobatch-$(cksum <<<"$folder" | cut -d ' ' -f 1)

# A task that was just cancelled holds its folder until it has gone.
for _ in {1..60}; do
  [[ -n $(queued "$name" --states=COMPLETING) ]] || break
  sleep 1
done
active=$(queued "$name" --format='%K %F')

# Finished shards are skipped unread, so they must come from this very command.
record=$folder/logs/command
command="$shards shards in $PWD:$(printf ' %q' "$@")"
if [[ -e $record && $(<"$record") != "$command" && -n $active$(ls "$folder/shards") ]]; then
  fail "$folder was started as $(<"$record")"$'\n'"Repeat that, or choose another folder."
fi
echo "$command" >"$record"

missing=()
for ((shard = 1; shard <= shards; shard++)); do
  if ! grep -q "^$shard " <<<"$active" && { $all || ! is_finished "$folder/shards/$shard"; }; then
    missing+=("$shard")
  fi
done
read -ra arrays <<<"$(cut -d ' ' -f 2 <<<"$active" | sort -u | xargs)"
merged=$folder/run.json
if [[ ${#missing[@]} -eq 0 && -z $active ]] && is_finished "$folder" &&
  [[ -z $(find "$folder/shards" -maxdepth 2 -name run.json -newer "$merged") ]]; then
  echo "Nothing to do: $folder is finished."
  exit 0
fi

# Prints the job's number. Later options win, so the user's cannot undo what the script relies on.
submit() {
  sbatch --parsable --requeue ${options[@]+"${options[@]}"} --nodes=1 --ntasks=1 \
    --open-mode=append "$@" | cut -d ';' -f 1
}

# A merge from an earlier submission would not wait for the new tasks.
scancel --user="$(id -u)" --name="$name-merge" --state=PENDING
if [[ ${#missing[@]} -gt 0 ]]; then
  list=$(joined , "${missing[@]}")
  array=$(submit --job-name="$name" --array="$list" --output="$folder/logs/shard-%a.log" \
    "$0" --job "$program" "$folder" "$shards" "$@")
  arrays+=("$array")
  echo "Submitted shards $list of $shards as job $array."
fi

# It runs however the tasks end, so that its log names those that did not finish. `singleton` keeps
# it behind an earlier merge that is already running.
after=singleton
if [[ ${#arrays[@]} -gt 0 ]]; then
  after+=,afterany:$(joined : "${arrays[@]}")
fi
merge=$(submit --job-name="$name-merge" --dependency="$after" --cpus-per-task=1 \
  --output="$folder/logs/merge.log" "$0" --job "$program" "$folder" "$shards" merge)
echo "Submitted the merge into $folder as job $merge."
