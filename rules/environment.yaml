# Modules, conda and containers.

- id: modules.not-loaded
  cause: environment
  severity: warning
  context: below
  blame: unknown
  explanation: a module could not be loaded
  patterns:
    - 'Lmod has detected the following error:(?:.*?"(?P<detail>[^"]+)")?'
    - 'The following module\(s\) are unknown'
    - 'Unable to locate a modulefile for (?P<detail>\S+)'
    - '(?:ERROR:\d+: Module ''\S+'' (?:conflicts with|depends on)|ERROR: (?:Module|\S+) cannot be loaded due to|ERROR: Load of requirement)'
  advice:
    - text: Look up its name, and what must be loaded before it.
      command: module spider {detail|NAME}
  doubt:
    - text: 'If the same script worked before and you changed nothing, the site''s software has changed or this node lacks it: tell the administrators.'
  source: https://github.com/TACC/Lmod/blob/HEAD/messageDir/en.lua
  examples:
    match:
      - 'Lmod has detected the following error: The following module(s) are unknown: "fftw/3.3"'
      - "ERROR: Unable to locate a modulefile for 'fftw/3.3'"

- id: modules.notice
  role: harmless
  explanation: the module system changed what is loaded
  patterns:
    - 'The following (?:modules were not unloaded|have been reloaded with a version change)'
    - 'Lmod is automatically replacing|Due to MODULEPATH changes'
  source: https://github.com/TACC/Lmod/blob/HEAD/messageDir/en.lua
  examples:
    match:
      - 'The following have been reloaded with a version change:'

- id: conda.not-initialised
  cause: environment
  severity: warning
  explanation: conda cannot activate an environment in this shell
  patterns:
    - 'Your shell has not been properly configured to use ''conda'
    - 'Run ''(?:conda|mamba) init'' before '''
  advice:
    - text: Load its shell functions in the job script first.
      command: source "$(conda info --base)/etc/profile.d/conda.sh"
  source: https://github.com/conda/conda/blob/HEAD/conda/exceptions.py
  examples:
    match:
      - "CondaError: Run 'conda init' before 'conda activate'"

- id: conda.no-environment
  cause: environment
  severity: warning
  explanation: the conda environment does not exist
  patterns:
    - 'Could not find conda environment: (?P<detail>\S+)'
    - 'Environment(?:Location|Name)NotFound'
    - 'Not a conda environment: (?P<detail>\S+)'
  advice:
    - text: See which there are.
      command: conda env list
  source: https://github.com/conda/conda/blob/HEAD/conda/exceptions.py
  examples:
    match:
      - 'EnvironmentNameNotFound: Could not find conda environment: torch2'
      - 'Not a conda environment: /proj/conda/align'

- id: packages.not-installed
  cause: environment
  confidence: medium
  explanation: packages could not be installed
  patterns:
    - 'PackagesNotFoundError|ResolvePackageNotFound|UnsatisfiableError'
    - 'ERROR: (?:No matching distribution found for|Could not find a version that satisfies|Could not install packages due to|Failed building wheel for)'
    - 'error: externally-managed-environment'
  advice:
    - text: Install them beforehand, where there is a network, in an environment of your own.
  source: https://github.com/conda/conda/blob/HEAD/conda/exceptions.py
  examples:
    match:
      - 'ERROR: No matching distribution found for torch==9.9'

- id: packages.notice
  role: harmless
  explanation: pip noted conflicts among the packages, and installed them anyway
  patterns:
    - 'pip''s dependency resolver does not currently take into account'
    - 'but you have \S+ \S+ which is incompatible'
  source: https://github.com/pypa/pip/blob/HEAD/src/pip/_internal/commands/install.py
  examples:
    match:
      - "ERROR: pip's dependency resolver does not currently take into account all the packages that are installed."

- id: container.cannot-start
  cause: environment
  confidence: medium
  severity: fatal
  explanation: the container could not be started
  patterns:
    - 'FATAL: +(?P<detail>(?:container creation failed|could not open image|[Ww]hile (?:making image|checking|performing build|handling|extracting|pulling)|Unable to handle \S+ uri|.*executable file not found in|.*the image''s architecture|stat /).*)'
    - 'ERROR +: (?P<detail>Failed to create (?:user|mount) namespace.*|No setuid installation found.*)'
    - 'pyxis: (?:failed to import docker image|couldn''t start container|container start failed|error: )'
    - 'OCI runtime (?:create|exec) failed|Cannot connect to the Docker daemon'
    - '(?i)(?:FATAL|ERROR) *: .*(?:failed to mount squashfs|available loop devices?)'
  advice:
    - text: Check the image's path, and that each directory to bind exists on the compute nodes.
  source: https://github.com/apptainer/apptainer
  examples:
    match:
      - "FATAL:   container creation failed: mount /data->/data error: while mounting /data: mount source /data doesn't exist"
      - 'ERROR  : Failed to mount squashfs image in (read only): Input/output error'

- id: container.fatal
  cause: environment
  confidence: low
  general: true
  blame: unknown
  explanation: the container could not be started
  patterns:
    - '^(?:FATAL:   |ERROR  : )(?P<detail>\S.*)'
  advice:
    - text: Check the image, the directories to bind, and the container runtime's version on the compute nodes.
  doubt:
    - text: 'If the same command works on the login node, the compute node''s runtime may be at fault: tell the administrators.'
  source: https://github.com/apptainer/apptainer
  examples:
    match:
      - 'FATAL:   could not use the overlay: it is in use'

- id: container.notice
  role: harmless
  explanation: the container's runtime printed a notice
  patterns:
    - '^(?:INFO|WARNING): +(?:underlay of|Converting SIF|squashfuse not found|fuse2fs not found|gocryptfs not found|Could not find any nv|[Ss]kipping mount|Environment variable SINGULARITY)'
  source: https://github.com/apptainer/apptainer
  examples:
    match:
      - 'INFO:    underlay of /etc/localtime required more than 50 (88) bind mounts'

- id: display.missing
  cause: environment
  confidence: medium
  explanation: the program wants a display, and a batch job has none
  patterns:
    - '(?i)(?:cannot|could not|couldn''t) connect to (?:X server|display)'
    - 'no display name and no \$DISPLAY'
    - 'Could not load the Qt platform plugin "xcb"'
    - 'unable to (?:start device (?:X11|PNG)|open connection to X11 display)'
  advice:
    - text: Use its batch mode or a backend that draws to files, such as MPLBACKEND=Agg or QT_QPA_PLATFORM=offscreen.
  source: https://github.com/matplotlib/matplotlib/blob/HEAD/galleries/users_explain/figure/backends.rst
  examples:
    match:
      - '_tkinter.TclError: no display name and no $DISPLAY environment variable'

- id: locale.missing
  cause: environment
  explanation: the job's locale is not installed on the node
  patterns:
    - '_S_create_c_locale name not valid|locale\.Error: unsupported locale setting'
  advice:
    - text: Choose a locale that every node has.
      command: export LC_ALL=C
  source: https://github.com/gcc-mirror/gcc/blob/HEAD/libstdc%2B%2B-v3/config/locale/gnu/c_locale.cc
  examples:
    match:
      - 'what():  locale::facet::_S_create_c_locale name not valid'
    no_match:
      - 'perl: warning: Setting locale failed.'

- id: credentials.expired
  cause: environment
  confidence: medium
  explanation: the job's Kerberos ticket or token has expired
  patterns:
    - 'Key has expired|Ticket expired|Required key not available'
  advice:
    - text: Renew it before you submit, for at least as long as the job may wait and run.
      command: klist
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - 'cat: /home/ana/input.dat: Key has expired'

- id: accounts.unknown-user
  cause: environment
  confidence: medium
  blame: unknown
  explanation: the node could not look up the job's user
  patterns:
    - '(?i)couldn''t determine user account|unknown userid \d|getpwuid\(\): uid not found|no user exists for uid|cannot find name for user ID'
  unless:
    - '^(?:/usr/bin/)?id: |slurmstepd'
  advice:
    - text: 'Resubmit. In a container, bind /etc/passwd. Otherwise the node''s directory service failed: tell the administrators the node and the time.'
  examples:
    match:
      - 'FATAL:   Couldn''t determine user account information: user: unknown userid 4107'

- id: openmp.two-runtimes
  cause: environment
  severity: fatal
  explanation: two OpenMP runtimes were loaded into one process
  patterns:
    - 'OMP: Error #15: Initializing'
    - 'MKL_THREADING_LAYER=INTEL is incompatible with'
    - '(?:MKL|oneMKL) FATAL ERROR: (?:Cannot load|Error on loading)'
  advice:
    - text: Take the numerical libraries from one source, either modules or conda.
  source: https://github.com/llvm/llvm-project/blob/HEAD/openmp/runtime/src/i18n/en_US.txt
  examples:
    match:
      - 'OMP: Error #15: Initializing libiomp5.so, but found libomp.so already initialized.'
