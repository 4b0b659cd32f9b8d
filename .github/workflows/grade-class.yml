# Collects on a schedule, and on request grades too. docs/instructors/term.md describes what it needs.
name: Grade the class

on:
  schedule:
    - cron: "20 */6 * * *"
  workflow_dispatch:
    inputs:
      organization:
        description: The organization that holds the students' repositories
        required: true
      prefix:
        description: What their names start with, before -USERNAME
        required: true
      assignment:
        description: The assignment's name in course.toml
        required: true
      groups:
        description: Only if a run has asked which groups did the work, old or new

permissions:
  contents: read

concurrency: grade-class # each run goes on from the last one's record

env:
  ORGANIZATION: ${{ inputs.organization || vars.CLASS_ORGANIZATION }}
  PREFIX: ${{ inputs.prefix || vars.CLASS_PREFIX }}
  ASSIGNMENT: ${{ inputs.assignment }}
  TERM_BRANCH: searchlab-term

jobs:
  # The only job that has the token. It runs no student code.
  collect:
    # Anyone could read the results in a public repository.
    if: github.event.repository.private && (inputs.prefix || vars.CLASS_PREFIX)
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write # to keep the term on its branch
    outputs:
      packed: ${{ steps.pack.outcome }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/install
      - name: Fetch the term
        id: fetch
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          url="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          # This fails if GitHub cannot be asked, so no empty record is begun beside a real one.
          branch=$(git ls-remote "$url" "refs/heads/$TERM_BRANCH")
          git init --quiet --bare term.git
          mkdir grades
          if [ -n "$branch" ]; then
            git --git-dir term.git fetch --quiet --depth 1 "$url" "$TERM_BRANCH"
            git --git-dir term.git --work-tree grades reset --quiet --hard FETCH_HEAD
            [ -s grades/record.db ] || { echo "$TERM_BRANCH has no record.db. Restore it."; exit 1; }
          else
            echo "is-new=true" >>"$GITHUB_OUTPUT"
          fi
      - uses: actions/cache/restore@v5 # where the release 8dec36a kept the term
        if: steps.fetch.outputs.is-new
        with:
          path: grades
          key: collected-${{ github.run_id }}
          restore-keys: collected-
      - name: Collect the students' repositories
        env:
          GH_TOKEN: ${{ secrets.CLASS_TOKEN }}
          WHICH_GROUPS: ${{ inputs.groups }}
          HAS_SEED: ${{ secrets.SEARCHLAB_SEED != '' }}
        run: |
          [ "$HAS_SEED" = true ] || { echo "Set the secret SEARCHLAB_SEED first."; exit 1; }
          if [ ! -e roster.csv ]; then # everyone who has, or has had, a repository
            mkdir -p grades
            gh repo list "$ORGANIZATION" --limit 10000 --json name --jq '.[].name' >names
            sed -n "s/^$PREFIX-//p" names >>grades/usernames
            sort -u -o grades/usernames grades/usernames
            { echo username; cat grades/usernames; } >roster.csv
          fi
          searchlab collect "$PREFIX-submissions" --out grades --roster roster.csv \
            ${WHICH_GROUPS:+--groups "$WHICH_GROUPS"} \
            --url "$GITHUB_SERVER_URL/$ORGANIZATION/$PREFIX-{username}.git" --api "$GITHUB_API_URL"
      - name: Keep the term
        if: always() && steps.fetch.outcome == 'success'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          [ -s grades/record.db ] || exit 0
          export GIT_DIR="$PWD/term.git" GIT_WORK_TREE="$PWD/grades"
          cd grades
          git add --all -- . ':!state/repositories' ':!backups/record-*' ':!.lock'
          git -c user.name=searchlab -c user.email=searchlab@example.invalid \
            commit --quiet --allow-empty --message "Collect"
          git push --quiet "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git" "HEAD:refs/heads/$TERM_BRANCH"
      - id: pack
        if: always() && inputs.assignment && steps.fetch.outcome == 'success'
        run: tar -czf clones.tar.gz "$PREFIX-submissions" grades
      - uses: actions/upload-artifact@v6
        if: always() && inputs.assignment && steps.fetch.outcome == 'success'
        with:
          name: clones
          path: clones.tar.gz
          retention-days: 1

  grade:
    needs: collect
    if: ${{ !cancelled() && needs.collect.outputs.packed == 'success' }}
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare-grading
      - name: Grade one shard
        env:
          SEARCHLAB_SEED: ${{ secrets.SEARCHLAB_SEED }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          cp -r grades shard
          searchlab grade-class "$PREFIX-submissions" --assignment "$ASSIGNMENT" --out shard --shard "$SHARD"
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard
          retention-days: 1

  merge: # which grades whatever a failed shard left undone
    needs: grade
    if: ${{ !cancelled() && needs.grade.result != 'skipped' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare-grading
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: shards
      - name: Merge the shards
        run: searchlab grade-class "$PREFIX-submissions" --assignment "$ASSIGNMENT" --out grades --merge shards/*
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: grades
          path: grades
