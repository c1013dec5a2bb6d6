name: Stage
description: Runs one stage of .ci/run on Ubuntu, with a cache of its own.

inputs:
  name:
    description: The name of the stage.
    required: true

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v6
      with:
        node-version: 20
    - uses: mamba-org/setup-micromamba@v3
    - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      shell: bash
    - uses: Swatinem/rust-cache@v2
      with:
        key: ${{ inputs.name }}
        cache-on-failure: true
    # The Slurm cluster takes a host name of its own in a user namespace, which Ubuntu denies to ordinary users.
    - if: inputs.name == 'slurm'
      run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      shell: bash
    - run: bash .ci/run "$STAGE"
      shell: bash
      env:
        STAGE: ${{ inputs.name }}
