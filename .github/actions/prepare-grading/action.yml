name: Prepare grading
description: Installs searchlab and its sandbox, and unpacks the students' clones

runs:
  using: composite
  steps:
    - uses: ./.github/actions/install
    - uses: actions/download-artifact@v7
      with:
        name: clones
    - shell: bash
      run: |
        sudo apt-get update && sudo apt-get install -y bubblewrap
        sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
        tar -xzf clones.tar.gz
