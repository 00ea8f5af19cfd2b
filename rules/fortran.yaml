# The Fortran runtimes of GNU, Intel, NVIDIA and Cray.

- id: fortran.missing-file
  cause: environment
  confidence: medium
  severity: fatal
  explanation: a file that the program needs is missing or out of reach
  patterns:
    - 'Fortran runtime error: (?P<detail>Cannot open file .*|File .* does not exist|No such file.*|Permission denied)'
    - 'forrtl: severe \((?:9|29|30)\): (?P<detail>.+)'
    - '(?:FIO|PGFIO)-F-209/'
  advice:
    - text: Check {path|the path} and its permissions. A relative path starts at the job's working directory, and a name like fort.10 means that the unit was never opened.
      command: ls -ld {path}
  doubt:
    - text: 'If the path exists on the login node, the job''s node may have lacked that filesystem: tell the administrators the node and the time.'
  source: https://github.com/gcc-mirror/gcc/blob/HEAD/libgfortran/runtime/error.c
  examples:
    match:
      - 'forrtl: severe (29): file not found, unit 10, file /scratch/ana/fort.10'

- id: fortran.memory
  cause: memory-exhausted
  severity: fatal
  explanation: the program could not allocate memory
  patterns:
    - 'forrtl: severe \(41\)'
    - 'Error allocating (?P<bytes>-?\d+) bytes'
    - 'Allocation would exceed memory limit'
    - 'ALLOCATE: (?P<bytes>-?\d+) bytes requested; not enough memory'
    - 'lib-4205 '
  advice:
    - text: Ask for more memory, or spread the problem over more nodes.
  source: https://github.com/gcc-mirror/gcc/blob/HEAD/libgfortran/runtime/error.c
  examples:
    match:
      - 'forrtl: severe (41): insufficient virtual memory'
      - 'Error allocating 68719476736 bytes: Cannot allocate memory'

- id: fortran.runtime-error
  cause: app-error
  confidence: medium
  severity: fatal
  general: true
  blame: unknown
  explanation: the Fortran runtime stopped the program
  patterns:
    - 'Fortran runtime error: (?P<detail>.+)'
    - 'forrtl: severe \(\d+\): (?P<detail>.+)'
    - '(?:FIO|PGFIO)-F-\d+/(?P<detail>.+)'
    - 'lib-\d+ : UNRECOVERABLE library error'
  advice:
    - text: 'For a read, check the input file. Otherwise build with checks: -g -fcheck=all for gfortran, -g -check all -traceback for Intel.'
  source: https://github.com/gcc-mirror/gcc/blob/HEAD/libgfortran/runtime/error.c
  examples:
    match:
      - 'Fortran runtime error: End of file'
      - 'forrtl: severe (408): fort: (2): Subscript #1 of the array U has value 11 which is greater than the upper bound of 10'

- id: fortran.place
  cause: app-error
  role: harmless
  explanation: the Fortran runtime names the place of an error
  patterns:
    - '^At line \d+ of file \S+'
  source: https://github.com/gcc-mirror/gcc/blob/HEAD/libgfortran/runtime/error.c
  examples:
    match:
      - 'At line 41 of file mesh.f90 (unit = 10, file = ''grid.in'')'

- id: fortran.crash
  cause: app-crash
  confidence: medium
  severity: fatal
  explanation: the program crashed
  patterns:
    - 'forrtl: severe \((?:71|154|157|174|180)\): (?P<detail>.+)'
    - 'forrtl: error \((?:65|7[2-5])\): (?P<detail>.+)'
  advice:
    - text: Intel Fortran puts large arrays on the stack, so first lift its limit.
      command: ulimit -s unlimited
    - text: Then build with -g -check all -traceback.
  source: https://github.com/MPAS-Dev/MPAS-Model/issues/576
  examples:
    match:
      - 'forrtl: severe (174): SIGSEGV, segmentation fault occurred'

- id: fortran.illegal-instruction
  cause: environment
  confidence: medium
  severity: fatal
  explanation: the program used an instruction that this processor lacks
  patterns:
    - 'forrtl: severe \(168\)'
  advice:
    - text: Rebuild it for the oldest processor that it may run on, without -xHost.
  examples:
    match:
      - 'forrtl: severe (168): Program Exception - illegal instruction'

- id: fortran.signalled
  role: aftermath
  explanation: the program was told to stop, and the output does not say by whom
  patterns:
    - 'forrtl: error \((?:69|76|78|79)\)'
  source: https://github.com/E3SM-Project/E3SM/issues/3380
  examples:
    match:
      - 'forrtl: error (78): process killed (SIGTERM)'

- id: fortran.stop
  cause: app-error
  role: aftermath
  confidence: medium
  context: above
  blame: unknown
  explanation: the program stopped itself with an error
  patterns:
    - '^ERROR STOP\b'
    - '^STOP [1-9]\d*$'
    - '^Error termination\. Backtrace'
  unless:
    - 'STOP .*[A-Za-z]{3}'
  advice:
    - text: Its reason is usually printed just before, or in its own log.
  source: https://github.com/gcc-mirror/gcc/blob/HEAD/libgfortran/runtime/stop.c
  examples:
    match:
      - 'ERROR STOP 1'

- id: fortran.stop-message
  cause: app-error
  confidence: medium
  severity: fatal
  general: true
  blame: unknown
  context: above
  explanation: the program stopped itself with an error
  patterns:
    - '^(?:ERROR STOP (?P<detail>.*[A-Za-z]{3}.*)|STOP (?P<detail>.*(?i:error|fail|abnormal|invalid|wrong|bad|too |not |cannot).*))'
  advice:
    - text: Resubmitting will not help. Look the message up in the manual or the source of the program.
  source: https://github.com/gcc-mirror/gcc/blob/HEAD/libgfortran/runtime/stop.c
  examples:
    match:
      - 'STOP solve: error in the tridiagonal system'

- id: fortran.notice
  role: harmless
  explanation: the Fortran runtime noted something that does not stop the program
  patterns:
    - 'floating-point exceptions are signalling'
    - 'ieee_\w+ is signaling'
    - 'forrtl: (?:warning|info) \('
  source: https://github.com/gcc-mirror/gcc/blob/HEAD/libgfortran/runtime/stop.c
  examples:
    match:
      - 'Note: The following floating-point exceptions are signalling: IEEE_UNDERFLOW_FLAG IEEE_DENORMAL'

- id: fortran.write-failed
  cause: filesystem
  confidence: medium
  severity: fatal
  blame: unknown
  explanation: 'a file could not be written or closed: the quota may be used up, or the filesystem failed'
  patterns:
    - 'forrtl: severe \((?:28|38)\)'
  advice:
    - text: Check your quota and the filesystem's free space. If there is room, resubmit and tell the administrators.
      command: quota -s; df -h .
  source: https://github.com/ufs-community/ufs-weather-model/pull/972
  examples:
    match:
      - 'forrtl: severe (38): error during write, unit 50, file /scratch/ana/restart.dat'
