# Grades a class as a matrix of shards. docs/class.md describes the two secrets that it needs.
name: Grade the class

on:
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

env:
  PREFIX: ${{ inputs.prefix }}
  ASSIGNMENT: ${{ inputs.assignment }}

jobs:
  # The only job that has the token. It runs no student code.
  collect:
    if: github.event.repository.private # anyone could read the results in a public repository
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - name: Clone the students' repositories
        env:
          GH_TOKEN: ${{ secrets.CLASS_TOKEN }}
          ORGANIZATION: ${{ inputs.organization }}
          HAS_SEED: ${{ secrets.SEARCHLAB_SEED != '' }}
        run: |
          [ "$HAS_SEED" = true ] || { echo "Set the secret SEARCHLAB_SEED first."; exit 1; }
          gh repo list "$ORGANIZATION" --limit 10000 --json name --jq '.[].name' >names
          while read -r name; do
            [[ $name == "$PREFIX"-* ]] || continue
            gh repo clone "$ORGANIZATION/$name" "$PREFIX-submissions/$name" -- --quiet
          done <names
          tar -czf clones.tar.gz "$PREFIX-submissions"
      - uses: actions/upload-artifact@v6
        with:
          name: clones
          path: clones.tar.gz
          retention-days: 1

  grade:
    needs: collect
    strategy:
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
        run: searchlab grade-class "$PREFIX-submissions" --assignment "$ASSIGNMENT" --out shard --shard "$SHARD"
      - uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: shard
          retention-days: 1

  merge:
    needs: grade
    runs-on: ubuntu-latest
    timeout-minutes: 30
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
        with:
          name: grades
          path: grades
