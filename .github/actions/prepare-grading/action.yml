name: Prepare grading
description: Installs searchlab and its sandbox, and unpacks the students' clones

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        cache: pip
    - uses: actions/download-artifact@v7
      with:
        name: clones
    - shell: bash
      run: |
        sudo apt-get update && sudo apt-get install -y bubblewrap
        sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
        pip install -e ".[instructor]"
        tar -xzf clones.tar.gz
