# Shells, and the commands that job scripts run. A script goes on after most of these.

- id: shell.command-not-found
  cause: environment
  severity: warning
  explanation: a command was not found
  patterns:
    - '(?P<detail>[^\s:]+): [Cc]ommand not found'
    - 'command not found: (?P<detail>\S+)'
    - '(?:: \d+(?:: \S+)?|exec): (?P<detail>[^\s:]+) ?: not found$'
    - '(?P<detail>[^\s:]+) ?: (?:Kommando nicht gefunden|Befehl nicht gefunden|commande introuvable|orden no encontrada|no se encontró la orden|comando no encontrado|comando não encontrado|comando non trovato|未找到命令|コマンドが見つかりません|команда не найдена)'
    - 'env: .?(?P<detail>[\w.-]+).?: No such file or directory'
  advice:
    - text: Load the module or activate the environment that provides {detail|it}, in the job script itself. Check its spelling and PATH.
  doubt:
    - text: 'If the same script worked before and you changed nothing, the site''s software has changed or this node lacks it: tell the administrators.'
  source: https://github.com/bminor/bash/blob/HEAD/execute_cmd.c
  examples:
    match:
      - '/var/spool/slurmd/job04101/slurm_script: line 9: gmx_mpi: command not found'
      - './run.sh: 4: solver: not found'
      - "/usr/bin/env: 'python3': No such file or directory"

- id: shell.no-such-file
  cause: environment
  severity: warning
  explanation: the script names a file or directory that it cannot reach
  patterns:
    - '(?:line \d+|\bbash|\bsh: \d+|\.sh: \d+): (?:cd: |source: |\.: )?(?P<detail>[^:]+: (?:No such file or directory|Permission denied|Is a directory|Not a directory))$'
    - ': \d+: (?P<detail>(?:can''t cd to|cannot open|cannot create) \S+)'
  advice:
    - text: Check {path|the path} and its permissions. A relative path starts at the job's working directory.
      command: ls -ld {path}
  doubt:
    - text: 'If the path exists on the login node, the job''s node may have lacked that filesystem: tell the administrators the node and the time.'
  source: https://github.com/bminor/bash/blob/HEAD/execute_cmd.c
  examples:
    match:
      - '/var/spool/slurmd/job04101/slurm_script: line 2: ./solver: No such file or directory'
      - 'run.sh: line 7: cd: /scratch/ana/run: Permission denied'

- id: shell.bad-interpreter
  cause: environment
  explanation: the script's interpreter cannot be run
  patterns:
    - '(?P<detail>[^\s:]+): bad interpreter'
    - 'cannot execute: required file not found'
  advice:
    - text: Check the script's first line. If it ends in ^M, the file has Windows line endings.
      command: dos2unix SCRIPT
  source: https://github.com/bminor/bash/blob/HEAD/execute_cmd.c
  examples:
    match:
      - 'bash: ./run.sh: /bin/bash^M: bad interpreter: No such file or directory'

- id: shell.wrong-format
  cause: environment
  explanation: the program is not built for this machine's architecture
  patterns:
    - 'cannot execute binary file'
    - 'Exec format error'
  advice:
    - text: Compare the program with the node, and rebuild it there.
      command: file {program}; uname -m
  source: https://github.com/bminor/bash/blob/HEAD/execute_cmd.c
  examples:
    match:
      - 'run.sh: line 3: ./solver: cannot execute binary file: Exec format error'

- id: shell.syntax
  cause: app-error
  explanation: the script has a syntax error
  patterns:
    - 'line \d+: (?P<detail>syntax error.*|unexpected EOF while looking for.*|.*: bad substitution)'
    - ': \d+: (?P<detail>Syntax error: .*|Bad substitution)'
  advice:
    - text: Check the script without running it.
      command: bash -n SCRIPT
  source: https://github.com/bminor/bash/blob/HEAD/parse.y
  examples:
    match:
      - "job.sh: line 14: syntax error near unexpected token `fi'"

- id: shell.unset-variable
  cause: app-error
  explanation: the script used a variable that is not set, under set -u
  patterns:
    - 'line \d+: (?P<detail>\S+): unbound variable'
    - ': \d+: (?P<detail>\w+): parameter not set'
    - '^(?P<detail>\w+): Undefined variable\.$'
  advice:
    - text: Set {detail|the variable} in the script, or export it before you submit. If the line is in a file that the script sources, such as conda's or a module's, put set +u before that.
  source: https://github.com/bminor/bash/blob/HEAD/error.c
  examples:
    match:
      - 'job.sh: line 3: INPUT: unbound variable'
      - 'job.sh: 3: INPUT: parameter not set'
      - 'INPUT: Undefined variable.'

- id: shell.test-misuse
  cause: app-error
  confidence: low
  severity: warning
  explanation: a test or redirection in the script is malformed
  patterns:
    - 'line \d+: .*(?:integer expression expected|unary operator expected|too many arguments|ambiguous redirect|not a valid identifier)'
  advice:
    - text: 'Quote the variables on that line: one of them is probably empty.'
  source: https://github.com/bminor/bash/blob/HEAD/test.c
  examples:
    match:
      - 'job.sh: line 8: [: -eq: unary operator expected'

- id: shell.ulimit
  cause: resource-limit
  confidence: low
  severity: warning
  explanation: the script could not raise a limit
  patterns:
    - 'ulimit: .*cannot modify limit'
  advice:
    - text: Only the administrators can raise a hard limit.
      command: ulimit -Ha
  source: https://github.com/bminor/bash/blob/HEAD/builtins/ulimit.def
  examples:
    match:
      - 'job.sh: line 5: ulimit: max locked memory: cannot modify limit: Operation not permitted'

- id: shell.trace
  role: harmless
  explanation: the shell echoed a command before running it
  patterns:
    - '^\++ (?:echo|grep|export|printf|trap) '
  source: https://github.com/bminor/bash/blob/HEAD/execute_cmd.c
  examples:
    match:
      - "+ echo 'Segmentation fault means a bug'"

- id: shell.no-terminal
  role: harmless
  explanation: a batch job has no terminal, which some start-up files expect
  patterns:
    - 'Inappropriate ioctl for device'
    - 'no job control in this shell'
    - 'TERM environment variable not set'
    - 'No value for \$TERM'
    - 'setlocale: LC_\w+: cannot change locale'
    - 'error importing function definition for'
  source: https://github.com/bminor/bash/blob/HEAD/jobs.c
  examples:
    match:
      - 'bash: cannot set terminal process group (-1): Inappropriate ioctl for device'

- id: shell.cleanup
  role: harmless
  explanation: a file that was to be removed or created was already dealt with
  patterns:
    - '^(?:/\w[\w/]*/)?(?:rmdir: failed to remove|rm: cannot remove) '
    - 'mkdir: cannot create directory .*File exists'
    - 'kill: \(\d+\) - No such process'
  source: https://github.com/coreutils/coreutils/blob/HEAD/src/remove.c
  examples:
    match:
      - "rm: cannot remove 'old.dat': No such file or directory"

- id: shell.reader-left
  role: harmless
  explanation: a pipeline's reader finished before its writer
  patterns:
    - '(?:write error|standard output''?|stdout): Broken pipe'
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - 'sort: write error: Broken pipe'

- id: shell.ssh
  cause: launch
  confidence: medium
  severity: warning
  blame: unknown
  explanation: the job could not log in to another node
  patterns:
    - 'Host key verification failed'
    - 'Permission denied \((?:publickey|gssapi|password)'
    - 'ssh: (?:connect to host \S+ port \d+|Could not resolve hostname)'
    - 'Access denied by pam_slurm_adopt'
  advice:
    - text: Start remote tasks through the scheduler rather than ssh, or set up keys that need no password.
  source: https://github.com/openssh/openssh-portable/blob/HEAD/sshconnect2.c
  examples:
    match:
      - 'Host key verification failed.'
