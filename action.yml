name: interlore
description: Reports decisions that go against your principles, and repeated choices that should become principles.
branding:
  icon: compass
  color: gray-dark

inputs:
  token:
    description: The token for comments, issues, drafts and the ledger.
    default: ${{ github.token }}
  max-rung:
    description: The most that a run may do (silent, digest, issue or draft).
    default: digest
  fail-on:
    description: Fail the step on a finding of this level or above (digest, issue, draft or human). By default no finding fails it.
  config:
    description: The config file, if it is not .interlore/config.yaml.
  working-directory:
    description: The folder that holds the checkout.
    default: .
  cache-dir:
    description: The folder for the index, to cache between runs. By default it is in the git directory.
  dry-run:
    description: Print what would be posted, and post nothing.
    default: "false"
  findings:
    description: In a workflow_run job, the JSON file that the fork's run uploaded.
  bot-login:
    description: The login that the token posts as, where it cannot be worked out.
  judge:
    description: >-
      The judge: copilot, which the action installs and which needs only the permission `copilot-requests: write`;
      or claude, codex, gemini or ollama:MODEL, where the runner has it; or a URL.
  trust-judge:
    description: Let a finding that only the judge sees count at its own level for fail-on, and not as digest.
    default: "false"
  judge-url:
    description: An OpenAI-compatible endpoint for the optional judge.
  judge-model:
    description: The judge's model.
  judge-key:
    description: The judge's API key.
  judge-command:
    description: Instead of an endpoint, a program that reads a prompt on stdin and prints the reply.
  python:
    description: The Python (3.11 to 3.14) to use. By default it is the runner's own.
  install-only:
    description: Only install, so that later steps can run other commands through the python output.
    default: "false"

outputs:
  findings:
    description: The number of findings that are not silent.
    value: ${{ steps.run.outputs.findings }}
  rung:
    description: The highest rung of any finding.
    value: ${{ steps.run.outputs.rung }}
  json:
    description: The path of a JSON file with the findings.
    value: ${{ steps.run.outputs.json }}
  documents:
    description: The number of documents read.
    value: ${{ steps.run.outputs.documents }}
  decisions:
    description: The number of decisions read.
    value: ${{ steps.run.outputs.decisions }}
  principles:
    description: The number of principles read.
    value: ${{ steps.run.outputs.principles }}
  rules:
    description: The number of rules in force.
    value: ${{ steps.run.outputs.rules }}
  parsed:
    description: The number of documents that were not in the index.
    value: ${{ steps.run.outputs.parsed }}
  new-verdicts:
    description: It is true if the run changed the judge's verdicts in cache-dir, so that they are worth saving.
    value: ${{ steps.run.outputs.new-verdicts }}
  python:
    description: The Python that has interlore installed. Run it with `-I -m interlore_ci`.
    value: ${{ steps.install.outputs.python }}

# Every call of Python has -I: without it, a pip.py or json.py in the checkout would be run.
runs:
  using: composite
  steps:
    - id: install
      name: Install interlore
      shell: bash
      env:
        CHOSEN_PYTHON: ${{ inputs.python }}
      run: |
        candidates=(python3 python "${RUNNER_TOOL_CACHE:-}"/Python/3.1[1-4].*/*/bin/python3)
        if [ -n "$CHOSEN_PYTHON" ]; then candidates=("$CHOSEN_PYTHON"); fi
        base=
        for candidate in "${candidates[@]}"; do
          if "$candidate" -I -c 'import ensurepip, sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null; then
            base=$candidate
            break
          fi
        done
        if [ -z "$base" ]; then
          echo "::error::interlore needs Python 3.11 to 3.14, with venv. Name one in the python input."
          exit 2
        fi

        venv=$RUNNER_TEMP/interlore-venv
        "$base" -I -m venv --clear "$venv"
        python=$venv/bin/python
        if [ ! -e "$python" ]; then python=$venv/Scripts/python.exe; fi
        "$python" -I -m pip install --quiet --disable-pip-version-check --no-compile --only-binary :all: \
          --require-hashes -r "$GITHUB_ACTION_PATH/requirements/action.txt"
        # Our own code runs from where it lies, so no unlocked build tool is downloaded.
        packages=$("$python" -I -c 'import sysconfig; print(end=sysconfig.get_path("purelib"))')
        printf '%s\n' "$GITHUB_ACTION_PATH" >"$packages/interlore.pth"
        echo "python=$python" >>"$GITHUB_OUTPUT"

    # npm runs outside the checkout, whose .npmrc could name another registry.
    - id: copilot
      name: Install the Copilot CLI
      if: inputs.install-only != 'true' && (inputs.judge || env.INTERLORE_JUDGE) == 'copilot'
      shell: bash
      run: |
        folder=$RUNNER_TEMP/interlore-copilot
        mkdir -p "$folder"
        cp "$GITHUB_ACTION_PATH"/requirements/copilot/package*.json "$folder"
        cd "$folder"
        if npm ci --ignore-scripts --no-audit --no-fund --loglevel error; then
          echo "bin=$PWD/node_modules/.bin" >>"$GITHUB_OUTPUT"
        else
          echo "::warning::npm could not install the Copilot CLI, which the judge needs."
        fi

    - id: run
      name: Run interlore
      if: inputs.install-only != 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INTERLORE_JUDGE: ${{ inputs.judge || env.INTERLORE_JUDGE }}
        INTERLORE_JUDGE_URL: ${{ inputs.judge-url || env.INTERLORE_JUDGE_URL }}
        INTERLORE_JUDGE_MODEL: ${{ inputs.judge-model || env.INTERLORE_JUDGE_MODEL }}
        INTERLORE_JUDGE_KEY: ${{ inputs.judge-key || env.INTERLORE_JUDGE_KEY }}
        INTERLORE_JUDGE_COMMAND: ${{ inputs.judge-command || env.INTERLORE_JUDGE_COMMAND }}
        OUR_PYTHON: ${{ steps.install.outputs.python }}
        COPILOT_BIN: ${{ steps.copilot.outputs.bin }}
        TRUST_JUDGE: ${{ inputs.trust-judge }}
        MAX_RUNG: ${{ inputs.max-rung }}
        FAIL_ON: ${{ inputs.fail-on }}
        CONFIG: ${{ inputs.config }}
        CACHE_DIR: ${{ inputs.cache-dir }}
        DRY_RUN: ${{ inputs.dry-run }}
        FINDINGS: ${{ inputs.findings }}
        BOT_LOGIN: ${{ inputs.bot-login }}
      run: |
        switches=()
        add_switch() {
          case $2 in
            true | True | TRUE) switches+=("--$1") ;;
            false | False | FALSE | "") ;;
            *) echo "::error::The $1 input must be true or false."; exit 2 ;;
          esac
        }
        add_switch dry-run "$DRY_RUN"
        add_switch trust-judge "$TRUST_JUDGE"

        verdict_sums() {
          if [ -n "$CACHE_DIR" ] && [ -d "$CACHE_DIR/verdicts" ]; then
            find "$CACHE_DIR/verdicts" -type f -exec cksum {} + | sort
          fi
        }
        sums_before=$(verdict_sums)

        code=0
        PATH=${COPILOT_BIN:+$COPILOT_BIN:}$PATH
        "$OUR_PYTHON" -I -m interlore_ci ci \
          ${MAX_RUNG:+"--max-rung=$MAX_RUNG"} \
          ${FAIL_ON:+"--fail-on=$FAIL_ON"} \
          ${CONFIG:+"--config=$CONFIG"} \
          ${CACHE_DIR:+"--cache-dir=$CACHE_DIR"} \
          ${FINDINGS:+"--findings=$FINDINGS"} \
          ${BOT_LOGIN:+"--bot-login=$BOT_LOGIN"} \
          "${switches[@]}" || code=$?

        if [ "$(verdict_sums)" != "$sums_before" ]; then echo "new-verdicts=true" >>"$GITHUB_OUTPUT"; fi
        exit "$code"
