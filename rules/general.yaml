# What any program may print. These rules yield a line to any specific rule.

- id: general.error
  cause: app-error
  confidence: low
  general: true
  context: around
  blame: unknown
  explanation: the program reported an error
  patterns:
    - '^(?:\*+ ?|\[|#+ ?|!+ ?)?(?:(?:FATAL|Fatal|CRITICAL) )?(?:ERROR|Error|error|FATAL|Fatal|fatal|CRITICAL)(?: ?\*+|\])? ?[:!] *(?P<detail>[^\d\s.+-].*)'
    - '^(?:- |\| )?\[?(?:ERROR|FATAL|CRITICAL)\]? +(?:[-|] )?(?P<detail>[A-Za-z\[].*)'
    - '^[\w./-]+: (?:fatal error|ERROR|error|Error|FATAL): (?P<detail>[A-Za-z].*)'
    - '(?:FATAL ERROR|Fatal [Ee]rror)\b'
    - '^(?:ERROR|Error) (?:in|while|during|reading|opening|writing|loading|parsing) \D'
    - '(?:UNRECOVERABLE|[Uu]nrecoverable) (?:ERROR|[Ee]rror)'
    - '(?i)^\W{0,16}(?:[\w.+-]+ ){0,2}?(?:error|fatal|severe|abort|panic)(?: ?[*#!<>=-]+|\])? ?(?::+|!+|\]|>+|~|\*\*+|--+) *(?P<detail>[a-z_/"(\[<].*|$)'
    - '\b(?:ERROR|FATAL|CRITICAL|SEVERE|PANIC)\b(?:[\]):|>!]+ *| +(?:[-|~:] +)?)(?P<detail>.{0,60}[a-z]{3}.*)'
    - '(?:^|[\])|:] ?)\[(?i:error|fatal|critical)\]:? ?(?P<detail>.+)|^\[E::(?P<detail>.+)'
    - '(?:^|[\]):] +)(?i:error) (?:in|from|at|on|while|during|when|with|[a-z]+ing) (?P<detail>[^\d\s].*)'
    - '[\w)\]]: (?:fatal error|error|Error|fatal|Fatal): (?P<detail>[A-Za-z].*)'
    - '^F\d{4} [\d:. ]+\S+\.(?:cc|cpp):\d+\] (?P<detail>.+)'
    - '^(?:ERROR|FATAL)\b[ A-Z_:-]*$|\b(?:ERROR|FATAL) (?:IN|AT|FROM|WHILE|DURING|[A-Z]+ING) [A-Z]|\bFAIL at line\b'
    - '(?i)\b(?:an?|unexpected|unknown|internal|unhandled) (?:\w+ )?(?:error|exception) (?:has |was )?(?:occurr?ed|encountered|detected)'
    - '(?i)following (?:fatal )?(?:errors?|exceptions?)(?: occurred)?:$'
    - '\b[A-Z]+_ERROR: +(?P<detail>.{0,40}[a-z]{3}.*)'
    - '^[\w./-]+: Error (?P<detail>[a-z].*)'
    - '\b(?:ERROR|FATAL|CRITICAL):$'
  unless:
    - '(?i)^(?:srun|slurmstepd\S*): |: (?:none|nan|inf|false|no|n/a)\b\.?$|[:=] *[-+]?\d[\d.]*(?:e[-+]?\d+)?\s*%?$'
    - 'One or more process \(first noticed|(?i:(?:return|exit|err(?:or)?) ?(?:code|value|status))\W{1,4}(?:-(?:[4-9]|11)|12[467]|13[4-9])\b'
    - '(?i)\b(?:0|no|without|zero) (?:\w+ ){0,3}(?:errors?|fatal)|non-?fatal|\bignor(?:ed|ing)\b|\berror\W{1,8}(?:none|\d*\.\d|\de-)'
    - '(?i)\b(?:abs|absolute|rel|relative|rms|l2|max|maximum|mean|standard|std|test|train|training|validation|total|estimated?|diis|scf)\W{1,2}error|^\+|^(?:echo|grep|if) |\bif an? \w* ?error'
    - '^Error in [\w.>/]+ \(line \d+\)|^\W?Error using '
  advice:
    - text: No rule knows this message, so there is no specific advice. Look it up in the manual of the program that printed it.
  examples:
    match:
      - 'error: bad input'
      - '2026-03-02 10:00:01,120 - ERROR - mesh has no cells'
      - '*** FATAL ERROR: time step too small'
      - ' !!! Solver error !!! the grid is not periodic'
      - '10:00:01.120 [main] ERROR org.mesh.Reader - the header is short'
      - '[E::bam_hdr_read] invalid BAM binary header'
      - 'mesher: Error at line 12 of the input'
      - 'read_grid(): error: the grid is not periodic'
      - 'F0302 10:00:01.120 4410 mesh.cc:41] the grid is not periodic'
      - 'ERROR READING THE GRID'
      - 'An internal error has occurred'
      - 'The solver stopped with the following error:'
      - 'MESH_ERROR: 8 (file is already closed)'
      - 'docker: Error response from daemon: device or resource busy.'
      - '10:00:01,120 workflow ERROR:'
    no_match:
      - 'Error: 1.2e-07'
      - 'Error in energy = 0.0003'
      - 'Mean error: none'
      - 'Standard error: see table 2'

- id: general.cannot-open
  cause: environment
  confidence: medium
  severity: warning
  general: true
  blame: unknown
  explanation: a file could not be opened
  patterns:
    - '(?i)(?:cannot|can''t|can not|could not|couldn''t|unable to|failed to|fail to) (?:open|find|locate|access|stat) (?:the |an? |any )?(?:[\w-]+ ){0,3}?(?:files?\b|directory|folder|path\b|database|index\b|image\b|[\w''"‘`.-]*/\w|[''"‘`]?[\w-]+\.[a-z]\w{0,7}\b)'
    - '(?i)\b(?:file|directory|folder|path)\b.{0,160} (?:does not exist|do not exist|doesn''t exist|not found|(?:could not|cannot) be (?:found|opened|located)|is missing|not readable)'
    - '(?i)(?:/[\w.-]+|\w\.[a-z]\w{0,7})[''"’]? (?:does not exist|doesn''t exist|(?:was |is )?not found|(?:could not|cannot) be (?:found|opened))'
    - '(?i)\berror (?:in |while |when )?opening (?:(?:the )?(?:\w+ )?file|\S+ for (?:reading|writing))|\bopen call failed|\b(?:missing|no such) (?:input |required )?file\b'
  unless:
    - '(?i)creating|skip|default|will be|instead|\bif\b'
    - '(?i)\bwarn|\b(?:key|variable|column|attribute|field|group|object) .{0,60}not found'
  advice:
    - text: Check that {path|the file} exists and can be read. A relative path starts at the job's working directory.
      command: ls -ld {path}
  examples:
    match:
      - 'ERROR: cannot open input file water.in'
      - '[main] fail to locate the index files'
      - 'Reference /data/hg38.fa does not exist'
    no_match:
      - 'Directory out does not exist, creating it'

- id: general.cannot-write
  cause: environment
  confidence: medium
  severity: warning
  general: true
  blame: unknown
  explanation: a file or directory could not be created
  patterns:
    - '(?i)(?:cannot|can''t|can not|could not|couldn''t|unable to|failed to) (?:create|make|access|write to) (?:the |an? )?(?:[\w-]+ ){0,3}?(?:files?|directory|folder|cache)\b'
  unless:
    - '(?i)\bwarn|skip|default|will be|instead|\bif\b|\busing\b|File exists|already exists'
  advice:
    - text: Check that the directory of {path|the file} exists, that you may write to it, and that your quota is not used up.
      command: quota -s
  examples:
    match:
      - 'Could not create the output directory'
      - 'Could not access the component cache.'
    no_match:
      - 'Could not create the cache, using none'

- id: general.missing-program
  cause: environment
  confidence: medium
  severity: warning
  general: true
  blame: unknown
  explanation: a program, package or setting that the job needs is missing
  patterns:
    - '(?i)(?:not found|could not be found|could not find .{1,60}|cannot find .{1,60}|not available) (?:in|on) (?:the |your |system )*\$?PATH\b'
    - '(?i)(?:cannot|can''t|could not|couldn''t|unable to|failed to) (?:find|locate|load|import|execute|run) (?:the |an? )?(?:\S+ ){0,2}?(?:executable|binary|program|command|(?:shared )?library|package|plugin)\b'
    - '(?i)\b(?:executable|binary|program|package|library) (?:\S+ )?(?:was |is )?not found|\bis not installed\b|\bplease install\b'
    - '(?i)environment(?:al)? variable .{0,40}(?:not (?:set|defined)|must be set|is undefined)|\$?\b[A-Z]+_[A-Z_]+ (?:environment variable )?(?:is not|must be) (?:set|defined)'
    - '(?i)\bno (?:command|executable|program) \S+ (?:was )?found'
    - '^\W?(?:Unable to resolve the name ''|Undefined function ''\w+'' for input)'
  unless:
    - '(?i)\bwarn|\bif\b|skip|default|will be|instead|falling|optional|\busing\b'
  advice:
    - text: Load the module or activate the environment that provides it, in the job script itself.
  doubt:
    - text: 'If the same script worked before and you changed nothing, the site''s software has changed or this node lacks it: tell the administrators.'
  examples:
    match:
      - 'samtools was not found in your PATH'
      - 'Could not find the hhblits executable'
      - 'Error: package "sf" is not installed'
      - 'The environment variable FREESURFER_HOME is not set'
      - 'No command "recon" found on host n01'
      - 'Unable to resolve the name ''parallel.Settings''.'
    no_match:
      - 'matplotlib is not installed, skipping the plots'

- id: general.exit-status
  role: aftermath
  general: true
  explanation: a command failed, and the output does not say why
  patterns:
    - '(?i)(?:exited|failed|terminated|ended|finished) with (?:an? )?(?:non-?zero |error )?(?:exit|return|error) ?(?:code|status|value)\W{0,3}?(?P<exit>-?[1-9]\d*)'
    - '(?i)\bexited with (?:code|status):? (?P<exit>-?[1-9]\d*)'
    - 'Command exited with non-zero status (?P<exit>\d+)'
    - '(?i)^\W*(?:\w+ )?(?:exit|return)[ _]?(?:code|status)\W{1,4}?(?P<exit>[1-9]\d{0,2})\W*$'
    - '^FAILED\b'
    - '(?i)(?:abnormally|failed|returned non-zero)\b.{0,12}(?:exit|return|err(?:or)?) (?:code|status|value)\W{1,3}?(?P<exit>-?[1-9]\d*)'
  examples:
    match:
      - 'step 3 failed with exit code 2'
      - 'system call finished abnormally, OS return value: -8'
    no_match:
      - 'finished with exit code 0'

- id: general.warning
  role: harmless
  general: true
  explanation: the program printed a warning or a note, and not an error
  patterns:
    - '^(?:\*+ ?|\[|- |\| )?(?:WARN(?:ING)?|Warning|warning|INFO|DEBUG|NOTE|Note)\b'
    - '(?: - |\[|\| )(?:WARNING|INFO|DEBUG)(?: - |\]| +\|)'
    - '^\S+ [Ww]arning: '
    - ':\d+:(?:\d+:)? (?:warning|note): '
  unless:
    - '(?i)failed with (?:exit|return)|(?:done|completed|finished|exited) with errors|\bFailed: |was killed by'
  examples:
    match:
      - 'WARNING: cannot open file cache.db: No such file or directory'
    no_match:
      - 'WARNING: job 7 failed with exit value 1'

- id: general.retrying
  role: recovery
  explanation: the program tried again after an error
  patterns:
    - '(?i)\b(?:retrying|will retry|trying again|falling back to)\b'
    - '(?i)(?:reducing|halving|decreasing|lowering) (?:the )?batch[ _]size (?:to|from|and)\b'
    - '(?i)skipping (?:this |the )?batch'
    - '(?i)(?:succeeded|successful) (?:on|after) (?:retry|attempt|\d+ (?:retries|attempts))'
  unless:
    - '(?i)not retrying|giving up|after retrying|before trying again|NCCL (?:INFO|WARN)'
  examples:
    match:
      - 'Read failed: Stale file handle; retrying in 5 s'
    no_match:
      - 'Error is permanent, not retrying'

- id: general.finished
  role: recovery
  general: true
  explanation: the program says that it finished
  patterns:
    - '(?i)(?:completed|finished|ended|terminated) (?:successfully|normally)'
    - '(?i)successfully (?:completed|finished)'
    - '(?i)^\W*(?:training|simulation|run|calculation|analysis|all tasks) (?:is |has )?(?:complete|finished)'
    - '(?i)normal termination'
    - '(?i)^\W*(?:\w+ ){0,2}(?:finished|completed?|converged)(?: in [\d.]+| after \d+|,|[.!]*$)'
  unless:
    - '(?i)\bnot\b|abnormal|error|fail|(?:code|status):? [1-9]'
    - '(?i)\b(?:job|script|batch|copy|copying|transfer|cleanup|backup|sync)\b'
  examples:
    match:
      - 'Simulation completed successfully'
    no_match:
      - 'Abnormal termination'
      - 'Job finished successfully'

- id: general.footer
  role: harmless
  general: true
  explanation: a tool's closing lines, which follow failures too and so show no progress
  patterns:
    - '^[\d.]+user [\d.]+system |^\d+inputs\+\d+outputs'
    - '^wandb: '
    - '^(?:Please check the spelling or version number|It is also possible your cache file is|Also make sure that all modulefiles written|#%Module|\$ module |To initialize your shell, run|IMPORTANT: You may need to close)'
    - '^(?:During handling of the above exception|The above exception was the direct cause)'
  unless:
    - '(?i)\berror|FAILED|TIMEOUT|CANCELLED'
  examples:
    match:
      - 'wandb: Synced 5 W&B file(s)'
    no_match:
      - 'wandb: ERROR the run is not known'

- id: general.hang
  cause: hang
  confidence: medium
  general: true
  explanation: the program reports that it stopped making progress
  patterns:
    - '(?i)\b(?:deadlock|hang(?:-up)?) (?:was )?detected|detected (?:a )?(?:possible )?(?:deadlock|hang)\b|possible hang-up'
    - '(?i)\bno progress (?:for|in|after) \d+|watchdog (?:timeout|timer expired|expired)'
    - '(?i)(?:timed out|timeout) (?:while )?waiting (?:for|on|at) (?:\w+ ){0,3}(?:barrier|ranks?|workers?|MPI|collective)'
    - '^Timeout \(\d+:\d\d:\d\d\)!$'
    - 'Termination timeout for .{1,200} seconds exceeded'
    - '(?i)\bno heartbeat\b|heartbeat (?:was )?not received|\b(?:appears?|seems?) to be (?:hung|stuck)\b'
  advice:
    - text: Attach a debugger to a few ranks while it hangs, and compare where they are.
      command: gdb -batch -ex bt -p PID
  examples:
    match:
      - 'ERROR: no progress for 1800 seconds, aborting'
      - 'Termination timeout for `all reduce` of 40 seconds exceeded. Exiting to ensure a consistent program state.'
      - 'ERROR: No heartbeat from the worker'
    no_match:
      - 'deadlock detection is enabled'

- id: general.memory-limit
  cause: memory-limit
  confidence: medium
  general: true
  blame: user
  explanation: the job reports that it passed a limit on memory
  patterns:
    - '(?i)exceed(?:ed|s|ing) (?:its |the |their |job |requested |allowed )*memory (?:limit|quota|allocation|request)|memory (?:limit|quota) (?:was |has been )?(?:exceeded|reached)'
    - '\bOOMKilled\b|(?i:killed by (?:the )?OOM)'
  unless:
    - '(?i)\bif\b|\bmay\b|\bmight\b|OOMKilled\W+false'
  advice:
    - text: Ask for more memory.
  examples:
    match:
      - 'ERROR: this job has exceeded its memory quota and will be terminated'
    no_match:
      - 'Jobs may be killed for exceeding the memory limit'

- id: general.limit
  cause: resource-limit
  confidence: medium
  general: true
  blame: unknown
  explanation: a limit on the processes is too low
  patterns:
    - '(?i)(?:increase|raise|check) (?:the |your )?.{0,30}\bulimit\b|\bulimit\b.{0,40}too (?:low|small)'
    - '(?i)\blimits? (?:on|for|of) (?:the )?(?:number of )?(?:open files|files|processes|threads|file descriptors)\b.{0,60}(?:too low|too small|exceeded|reached)|\b(?:open files?|file descriptor|file handle) limit\b.{0,40}(?:too low|too small|exceeded|reached)'
  unless:
    - '(?i)\bwarn|\bif\b|\bmay\b|\bmight\b'
  advice:
    - text: See the limits inside a job, and raise the one that it names in the job script.
      command: ulimit -a
  examples:
    match:
      - 'Please increase the limit with ulimit -n'
      - 'ERROR: the limit on the number of open files is too low'

- id: general.time-limit
  cause: time-limit
  confidence: medium
  general: true
  blame: user
  explanation: the job reports that it ran out of time
  patterns:
    - '(?i)(?:wall[- ]?(?:clock)? ?time|run[- ]?time|job time) (?:limit )?(?:was |has been )?exceeded|exceeded (?:its |the |their )?(?:maximum |requested )?(?:wall[- ]?(?:clock)? ?time|run[- ]?time|job time)'
  unless:
    - '(?i)\bif\b|\bmay\b|\bmight\b'
  advice:
    - text: Ask for more time, or save checkpoints and run in parts.
  examples:
    match:
      - 'Job aborted: walltime exceeded'
    no_match:
      - 'Checkpoint if walltime exceeded'

- id: general.preempted
  cause: preempted
  role: aftermath
  confidence: medium
  general: true
  explanation: the job reports that it was preempted
  patterns:
    - '(?i)\b(?:job|instance|node|task|VM)\b.{0,30}\b(?:is|was|been|being) (?:preempted|reclaimed)|spot (?:instance )?(?:interruption|termination) notice'
  unless:
    - '(?i)\bif\b|\bwhen\b|\bnot\b'
  advice:
    - text: Resubmit as it is.
  examples:
    match:
      - 'Saving a checkpoint: the job was preempted.'
    no_match:
      - 'This job was not preempted'

- id: general.assertion
  cause: app-error
  confidence: medium
  general: true
  blame: unknown
  explanation: a check in the program failed
  patterns:
    - '(?:Check failed|Assertion failed|ASSERTION FAILED|Assertion failure|INTERNAL ASSERT FAILED)\b:? ?(?P<detail>.*)'
  advice:
    - text: The file and line that are named show what it expected.
  examples:
    match:
      - 'F0302 10:00:01.120 4410 mesh.cc:41] Check failed: cells > 0'

- id: general.diverged
  cause: app-error
  confidence: low
  general: true
  blame: user
  explanation: the calculation did not converge, or became unstable
  patterns:
    - '(?i)\b(?:failed to|did not|does not|could not|unable to) converge|convergence (?:failure|failed|not (?:achieved|reached))|\b(?:SCF|solver|run|calculation|iterations?) (?:has |is |was )?not converged'
    - '(?i)\b(?:solution|solver|simulation|model|calculation|residual) (?:has )?(?:diverged|blew up|blown up)|\bblow-?(?:ing )?up\b|\b(?:CFL|courant)\b.{0,30}(?:violat|too (?:large|high|big))|\bNaNs? (?:was |were |values? )?(?:detected|encountered|found)\b'
  unless:
    - '(?i)\bwarn|\bif\b|\bno NaN|skip|retry'
  advice:
    - text: Resubmitting will not help. Check the input and the starting state, then shorten the time step or allow more iterations.
  examples:
    match:
      - 'SCF has not converged after 128 cycles'
      - 'The solution has diverged'

- id: general.exit-crash
  cause: app-crash
  role: aftermath
  confidence: medium
  general: true
  blame: user
  explanation: a command's exit code says that it crashed
  patterns:
    - '(?i)exit(?:ed with)?[ _]?(?:code|status)\W{1,3}(?P<exit>139|135|136|174|-11)\b'
    - '(?i)(?:return|err(?:or)?) ?(?:code|value)\W{1,4}-11\b'
  advice:
    - text: Build with -g, allow core files, and read the backtrace in gdb.
      command: ulimit -c unlimited
  examples:
    match:
      - '=   EXIT CODE: 139'
      - 'system call finished abnormally, err code: -11'

- id: general.exit-not-found
  cause: environment
  role: aftermath
  confidence: medium
  general: true
  blame: unknown
  explanation: a command's exit code says that it was not found or could not be run
  patterns:
    - '(?i)exit(?:ed with)?[ _]?(?:code|status)\W{1,3}(?P<exit>12[67])\b'
  advice:
    - text: Check the commands' paths, and load the modules that provide them.
  examples:
    match:
      - 'align failed with exit code 127'

- id: general.gave-up
  cause: app-error
  role: aftermath
  confidence: low
  general: true
  context: above
  blame: unknown
  explanation: the program gave up
  patterns:
    - '(?i)\baborting the (?:run|calculation|simulation)|(?:program|calculation|simulation|execution) (?:will stop|aborted|terminated abnormally)'
    - '(?i)(?:exiting|stopping|terminating|aborting) (?:due to|because of|on) (?:an? |previous |fatal )*errors?'
    - '(?i)\b(?:done|completed|finished|exited) with errors\b'
  advice:
    - text: Its reason is usually printed just before, or in its own log.
  examples:
    match:
      - 'Simulation aborted'
      - 'Pipeline completed with errors'

- id: general.abort
  cause: app-error
  role: aftermath
  confidence: low
  general: true
  blame: unknown
  context: above
  explanation: the program stopped itself with an error
  patterns:
    - '(?i)^\W*(?:\w+ ){0,3}(?:\w+_)?abort(?:ing|ed)?(?: now| (?:the )?(?:run|job|program|execution))?\W*$'
    - '(?i)\b(?:abnormal(?:ly)? (?:program )?(?:terminat|end|exit|stop)|(?:terminated|ended|exited|stopped|finished) abnormally|error termination)'
    - '(?i)^\W*(?:program|run|job|model|execution|calculation) (?:is )?(?:stopped|terminated|halted|stopping) (?:by|with|due to|after) (?:an? )?(?:fatal )?error'
    - '^% Execution halted at: |^Error in [\w.>/]+ \(line \d+\)'
  unless:
    - '^Aborted\b|\d Aborted\b|(?i)\b(?:if|no|not|on)\b|srun|Signal'
    - '(?:code|status|value)\W{1,3}-?[1-9]'
  advice:
    - text: Its reason is in the lines that it printed just before, or in its own log.
  examples:
    match:
      - 'wrf_abort'
      - 'ABNORMAL END: S/R ALL_PROC_DIE'
      - 'Program stopped by an error'
      - 'Error in solve (line 41)'
    no_match:
      - 'Aborted (core dumped)'
