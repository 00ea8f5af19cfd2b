# Deaths by signal, as shells, launchers and runtimes report them.

- id: signal.segv
  cause: app-crash
  confidence: medium
  severity: fatal
  general: true
  blame: user
  explanation: the program crashed with a segmentation fault
  patterns:
    - '(?i)segmentation (?:fault|violation)'
    - '\bSIGSEGV\b'
    - '(?i)\bsignal:? \(?11\b'
    - 'Speicherzugriffsfehler|Erreur de segmentation|Violación de segmento|Falha de segmentação|Errore di segmentazione|段错误|Ошибка сегментирования'
    - 'Command terminated by signal 11'
  unless:
    - '(?i)\bhandlers? (?:for|is|was)|\bif \b|\bmay \b|\bavoid|\bprevent|\bfix(?:e[sd])?\b|install'
  advice: &debug
    - text: Build with -g, allow core files, and read the backtrace in gdb.
      command: ulimit -c unlimited
    - text: If it has large local arrays, it may have overflowed its stack.
      command: ulimit -s unlimited
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/generic/siglist.h
  examples:
    match:
      - 'job.sh: line 2:  4410 Segmentation fault      (core dumped) ./solver'
      - '[n02:04410] Signal: Segmentation fault (11)'
      - '[n01:mpi_rank_16][error_sighandler] Caught error: Segmentation fault (signal 11)'
    no_match:
      - 'Installing a handler for SIGSEGV'

- id: signal.bus
  cause: app-crash
  confidence: medium
  severity: fatal
  general: true
  blame: unknown
  explanation: the program died of a bus error
  patterns:
    - '\bBus error\b'
    - '\bSIGBUS\b'
  unless:
    - '(?i)\bhandlers? (?:for|is|was)|PCIe Bus'
  advice:
    - text: A mapped file or the program itself may have been replaced while it ran, /dev/shm may be full, or the job may be at its memory limit.
  doubt:
    - text: A failing filesystem or memory also causes it. If it happens once, or on one node only, tell the administrators the node and the time.
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/generic/siglist.h
  examples:
    match:
      - 'job.sh: line 2:  4410 Bus error               (core dumped) ./solver'
    no_match:
      - 'PCIe Bus error: severity=Corrected'

- id: signal.fpe
  cause: app-crash
  confidence: medium
  severity: fatal
  general: true
  blame: user
  explanation: the program died of an arithmetic error
  patterns:
    - '(?i)\bfloating[- ]point exception\b'
    - '\bSIGFPE\b'
  unless:
    - '(?i)\bhandlers? (?:for|is|was)|trapping|enabl'
  advice:
    - text: Look for a division by zero or a NaN. Build with -g for a backtrace.
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/generic/siglist.h
  examples:
    match:
      - 'job.sh: line 2:  4410 Floating point exception(core dumped) ./solver'
    no_match:
      - 'trapFpe: Floating point exception trapping enabled (FOAM_SIGFPE).'

- id: signal.illegal-instruction
  cause: environment
  confidence: medium
  severity: fatal
  explanation: the program used an instruction that this processor lacks
  patterns:
    - '(?:Illegal instruction|\billegal instruction$|illegal (?:operand|opcode))'
    - '\bSIGILL\b'
  unless:
    - '(?i)\bhandlers? (?:for|is|was)|cuda|warp|\bhip|Xid|\bmay \b|\bif \b'
  advice:
    - text: Rebuild it for the oldest processor that it may run on, without -march=native, or ask for nodes of the right kind.
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/generic/siglist.h
  examples:
    match:
      - 'job.sh: line 2:  4410 Illegal instruction     (core dumped) ./solver'
      - 'srun: error: n02: task 0: Illegal instruction'
    no_match:
      - 'CUDA Exception: Warp Illegal instruction'

- id: signal.abort
  cause: app-crash
  role: aftermath
  confidence: medium
  general: true
  blame: unknown
  explanation: the program aborted
  patterns:
    - '\d+ Aborted\b'
    - '^Aborted\s*(?:\(core dumped\))?$'
    - '\bSIGABRT\b'
    - '(?i)\bsignal:? \(?6\b'
    - '(?:Signal|Python error): Aborted'
    - '\(core dumped\)'
    - 'exit signals?:? Aborted'
    - '^=\s+EXIT CODE: (?:6|134)$|(?i:exit(?:ed with)?[ _]?(?:code|status):? ?\(?134\b)'
    - 'Signal 6 received'
    - 'One or more process \(first noticed rank (?P<rank>\d+)\) terminated with signal 6\b'
  unless:
    - '(?i)\bhandlers? (?:for|is|was)'
  advice:
    - text: The reason is usually printed just before. If not, allow core files and read the backtrace in gdb.
      command: ulimit -c unlimited
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/generic/siglist.h
  examples:
    match:
      - 'job.sh: line 2:  4410 Aborted                 (core dumped) ./solver'
      - 'ERROR:  One or more process (first noticed rank 14) terminated with signal 6 (core dumped)'

- id: signal.kill
  role: aftermath
  severity: fatal
  general: true
  explanation: a process was killed, and the output does not say by whom
  patterns:
    - '\d+ Killed\b'
    - '^Killed$'
    - '\bSIGKILL\b'
    - '(?i)\bsignal:? \(?9\b'
    - '(?:exit signals?:?|Signal:) Killed'
    - 'One or more process \(first noticed rank (?P<rank>\d+)\) terminated with signal (?:9|12|15)\b|(?i:(?:return|exit|err(?:or)?) ?(?:code|value|status))\W{1,4}-9\b'
    - 'was killed by (?:an )?unknown signal'
  unless:
    - '(?i)handler|\bwill\b'
  advice:
    - text: The usual sender is the kernel, when memory runs out. Compare the job's peak memory with its request.
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/generic/siglist.h
  examples:
    match:
      - 'job.sh: line 2:  4410 Killed                  ./solver'
      - 'ERROR:  One or more process (first noticed rank 14) terminated with signal 9'
      - 'system call finished abnormally, OS return value: -9'
      - 'WARNING - Worker process 4410 was killed by unknown signal'
    no_match:
      - 'Slurm will send SIGKILL after 30 seconds'

- id: signal.term
  role: aftermath
  general: true
  explanation: a process was told to stop, and the output does not say by whom
  patterns:
    - '\d+ Terminated\b'
    - '^Terminated$'
    - '(?i)(?:received|caught|got|by|with|on|signal:?) (?:signal )?\W?SIG(?:TERM|INT|HUP)\b'
    - '(?i)(?:received|caught|got|by|with|on) signal:? \(?15\b'
    - '(?:exit signals?:?|Signal:) (?:Terminated|Interrupt)'
    - '(?i)^(?:\[\d+\] )?signal \(?15\b'
  unless:
    - '(?i)handler|\bwill\b'
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/generic/siglist.h
  examples:
    match:
      - 'Received SIGTERM, shutting down'

- id: signal.cpu-limit
  cause: time-limit
  severity: fatal
  explanation: a process used up its limit of CPU time
  patterns:
    - 'CPU time limit exceeded'
    - '\bSIGXCPU\b'
  unless:
    - '(?i)handler'
  advice:
    - text: See the limit that applies to each process.
      command: ulimit -t
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/generic/siglist.h
  examples:
    match:
      - 'job.sh: line 2:  4410 CPU time limit exceeded (core dumped) ./solver'

- id: signal.file-size
  cause: resource-limit
  severity: fatal
  explanation: a file grew past the limit on file size
  patterns:
    - 'File size limit exceeded'
    - '\bSIGXFSZ\b'
    - '(?:\] |: )File too large'
  unless:
    - '(?i)handler'
  advice:
    - text: See the limit, or write several smaller files.
      command: ulimit -f
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/generic/siglist.h
  examples:
    match:
      - 'job.sh: line 2:  4410 File size limit exceeded./solver'

- id: signal.usr2
  cause: time-limit
  role: aftermath
  confidence: low
  explanation: the job got the signal that LSF sends at its run limit
  patterns:
    - '^User defined signal 2$'
    - '\d+ User defined signal 2'
  advice:
    - text: Compare its run time with its limit.
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/generic/siglist.h
  examples:
    match:
      - 'User defined signal 2'
