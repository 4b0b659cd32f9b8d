# Collects on a schedule, and on request grades too. docs/class.md describes what it needs.
name: Grade the class

on:
  schedule:
    - cron: "20 */6 * * *" # add one for just after each deadline's grace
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

permissions:
  contents: read

concurrency: grade-class # each run goes on from the last one's record

env:
  ORGANIZATION: ${{ inputs.organization || vars.CLASS_ORGANIZATION }}
  PREFIX: ${{ inputs.prefix || vars.CLASS_PREFIX }}
  ASSIGNMENT: ${{ inputs.assignment }}

jobs:
  # The only job that has the token. It runs no student code.
  collect:
    # Anyone could read the results in a public repository.
    if: github.event.repository.private && (inputs.prefix || vars.CLASS_PREFIX)
    runs-on: ubuntu-latest
    timeout-minutes: 30
    outputs:
      packed: ${{ steps.pack.outcome }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/install
      - uses: actions/cache/restore@v5
        with:
          path: grades
          key: collected-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: collected-
      - name: Collect the students' repositories
        env:
          GH_TOKEN: ${{ secrets.CLASS_TOKEN }}
          HAS_SEED: ${{ secrets.SEARCHLAB_SEED != '' }}
        run: |
          [ "$HAS_SEED" = true ] || { echo "Set the secret SEARCHLAB_SEED first."; exit 1; }
          gh auth setup-git
          if [ ! -e roster.csv ]; then # everyone who has, or has had, a repository
            mkdir -p grades
            gh repo list "$ORGANIZATION" --limit 10000 --json name --jq '.[].name' >names
            sed -n "s/^$PREFIX-//p" names >>grades/usernames
            sort -u -o grades/usernames grades/usernames
            { echo username; cat grades/usernames; } >roster.csv
          fi
          searchlab collect "$PREFIX-submissions" --out grades --roster roster.csv \
            --url "$GITHUB_SERVER_URL/$ORGANIZATION/$PREFIX-{username}.git" --api "$GITHUB_API_URL"
      - uses: actions/cache/save@v5
        if: always()
        with:
          path: grades
          key: collected-${{ github.run_id }}-${{ github.run_attempt }}
      - id: pack
        if: always() && inputs.assignment
        run: tar -czf clones.tar.gz "$PREFIX-submissions" grades
      - uses: actions/upload-artifact@v6
        if: always() && inputs.assignment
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
    runs-on: ubuntu-latest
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
    runs-on: ubuntu-latest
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
