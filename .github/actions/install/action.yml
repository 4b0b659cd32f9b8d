name: Install searchlab
description: Installs searchlab for an instructor

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.13"
    - shell: bash
      run: pip install --quiet uv && uv pip install --quiet --system -e ".[instructor]"
