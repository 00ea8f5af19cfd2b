# The C library's error texts, whichever program prints them.

- id: errno.quota
  cause: disk-quota
  explanation: a disk quota is used up
  patterns:
    - '(?i)dis[kc] quota exceeded'
    - '\bEDQUOT\b'
    - '\[Errno 122\]'
    - '(?:Der zugewiesene Plattenplatz|Débordement du quota d.espace disque|超出磁盘限额)'
    - '(?i)(?:exceed(?:s|ed|ing)?|over|reached) (?:your |the |its )?(?:disk|storage|inode|file|block|project|group|user) quota|(?:inode|storage|project|block) quota (?:exceeded|limit reached)'
  advice:
    - text: Free some space on the filesystem of {path|that file}, or write to a scratch filesystem. Quotas limit the number of files too.
      command: quota -s
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - "OSError: [Errno 122] Disk quota exceeded: 'model.ckpt'"
    no_match:
      - 'Disk quotas for user ana (uid 1001):'

- id: errno.short-write
  cause: disk-quota
  confidence: medium
  blame: unknown
  explanation: a write to a file stopped short, most often for lack of space
  patterns:
    - 'OSError: \d+ requested and \d+ written'
  advice:
    - text: Check the quota and the free space. If there is room, tell the administrators.
      command: quota -s; df -h .
  source: https://github.com/lustre/lustre-release/issues/16
  examples:
    match:
      - 'OSError: 120000000 requested and 0 written'

- id: errno.no-space
  cause: disk-quota
  blame: unknown
  explanation: a filesystem is full
  patterns:
    - '(?i)no space left on device'
    - '\bENOSPC\b'
    - '(?i)(?:not enough|insufficient|out of|no free) (?:free )?disk space|\bdisk (?:is )?full\b|file ?system (?:is )?full\b'
    - 'Auf dem Gerät ist kein Speicherplatz|Aucun espace disponible sur le périphérique|设备上没有空间'
  unless:
    - '(?i)inotify|ibv_|\bfi_\w+|\bOFI\b|\bcxil?_|semget|shmget|NCCL WARN|\bif\b|\bmay\b|\bperhaps|full\?'
  advice:
    - text: See whether the filesystem of {path|that file} is full, of data or of files, or only your quota on it.
      command: df -h {dir|.}; df -i {dir|.}; quota -s
    - text: If it is /tmp or /dev/shm, point TMPDIR at a scratch filesystem.
  doubt:
    - text: 'A shared filesystem that is full is not your fault: tell the administrators. On Lustre one full target is enough, which `lfs df` shows.'
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - "cp: error writing '/tmp/mesh.h5': No space left on device"
    no_match:
      - 'inotify_add_watch failed: No space left on device'

- id: errno.no-memory
  cause: memory-exhausted
  general: true
  blame: user
  explanation: an allocation of memory failed
  patterns:
    - '(?i)cannot allocate memory'
    - '\bENOMEM\b'
  advice: &more-memory
    - text: Ask for more memory, or run fewer processes on each node. Check also the limit on virtual memory.
      command: ulimit -v
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - 'OSError: [Errno 12] Cannot allocate memory'

- id: errno.open-files
  cause: resource-limit
  explanation: a process has too many files open
  patterns:
    - '(?i)too many open files'
    - '\bEMFILE\b'
  advice:
    - text: Raise the limit in the job script, and look for files that are never closed.
      command: ulimit -n "$(ulimit -Hn)"
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - 'OSError: [Errno 24] Too many open files'

- id: errno.inotify
  cause: resource-limit
  severity: warning
  explanation: the user's limit on watched files is used up
  patterns:
    - 'inotify (?:watch|instance) limit reached|limit for number of file watchers reached'
  advice:
    - text: Turn off the program's watching of files, or ask the administrators to raise fs.inotify.max_user_watches.
  source: https://man7.org/linux/man-pages/man7/inotify.7.html
  examples:
    match:
      - 'OSError: [Errno 28] inotify watch limit reached'

- id: errno.no-threads
  cause: resource-limit
  explanation: no more threads or processes could be started
  patterns:
    - '(?i)(?:fork|pthread_create|thread creation|create (?:a |new )?thread|spawn|clone)\b.*Resource temporarily unavailable'
    - 'fork: (?:retry: )?No child processes'
    - '(?i)(?:can''t|cannot|could not|couldn''t|unable to|failed to) (?:start|create|spawn) (?:a )?(?:new |worker )?(?:native |OS )?thread'
    - 'pthread_create(?:\(\))?\W+(?:has )?failed|return code from pthread_create\(\) is 11|[Tt]hread creation failed'
    - 'OMP: Error #34'
    - 'RLIMIT_NPROC \d+ current'
    - 'what\(\):\s+Resource temporarily unavailable'
  advice:
    - text: Match the number of threads to the cores that you asked for.
      command: export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
    - text: See the limits on processes, stack and virtual memory.
      command: ulimit -u -s -v
  doubt:
    - text: The limit on processes counts all of yours on the node, and another job may have used up the node's own. If it runs alone, resubmit it.
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - 'job.sh: fork: retry: Resource temporarily unavailable'
      - 'libgomp: Thread creation failed: Resource temporarily unavailable'
      - "RuntimeError: can't start new thread"
    no_match:
      - 'recv: Resource temporarily unavailable'

- id: errno.arguments
  cause: resource-limit
  confidence: medium
  explanation: a command line or the environment is too long
  patterns:
    - '(?i)Argument list too long'
  advice:
    - text: Pass the names through xargs or a file.
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - 'job.sh: line 4: /usr/bin/cat: Argument list too long'

- id: errno.no-such-file
  cause: environment
  confidence: medium
  severity: warning
  general: true
  blame: unknown
  explanation: a file or directory does not exist
  patterns:
    - '(?i)no such file or directory'
    - 'Datei oder Verzeichnis nicht gefunden|Aucun fichier ou dossier de ce type|No existe el (?:archivo|fichero) o el directorio|没有那个文件或目录'
    - '(?i)Too many levels of symbolic links|(?:Not|Is) a directory\W*$'
    - '\bENOENT\b'
  advice:
    - text: Check {path|the path} and its permissions. A relative path starts at the job's working directory.
      command: ls -ld {path}
  doubt:
    - text: 'If the path exists on the login node, the job''s node may have lacked that filesystem: tell the administrators the node and the time.'
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - "cp: cannot stat 'input.dat': No such file or directory"
      - 'ls: cannot access /cvmfs/sft.cern.ch: Too many levels of symbolic links'
      - 'open failed: ENOENT'

- id: errno.permission
  cause: environment
  confidence: medium
  severity: warning
  general: true
  blame: unknown
  explanation: access to a file or directory was denied
  patterns:
    - '(?i)permission denied|access (?:is )?denied'
    - '(?i)Operation not permitted'
    - '\bEACCES\b'
  advice:
    - text: Check the permissions of {path|the path} and of each directory above it.
      command: namei -l {path}
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - "mkdir: cannot create directory '/data/out': Permission denied"
      - 'PERMISSION DENIED (EACCES)'

- id: errno.read-only
  cause: environment
  confidence: medium
  blame: unknown
  explanation: the job tried to write to a read-only filesystem
  patterns:
    - '(?i)read-only file system'
  unless:
    - '(?i)warn'
  advice:
    - text: Write somewhere else than {path|that path}. Containers, and at some sites home directories, are read-only in jobs.
  doubt:
    - text: 'If the path is normally writable, its filesystem has failed: tell the administrators the node and the time.'
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - "OSError: [Errno 30] Read-only file system: '/opt/cache'"
    no_match:
      - 'WARNING: cache disabled: Read-only file system'

- id: errno.connection-lost
  role: aftermath
  general: true
  explanation: a connection was lost, as happens when the process at its other end dies
  patterns:
    - '(?i)Connection (?:reset|closed) by (?:remote )?peer'
    - '(?i)Broken pipe'
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - 'recv: Connection reset by peer'

- id: errno.no-network
  cause: environment
  confidence: medium
  general: true
  blame: unknown
  explanation: a server could not be reached
  patterns:
    - '(?i)network is unreachable|name or service not known|failure in name resolution|(?:could not|couldn''t|unable to|cannot) resolve host|no such host\b'
    - '(?i)(?:https?|ftp)://.*(?:connection (?:refused|timed out)|i/o timeout|no route to host|timeout was reached)|^curl: \((?:6|7|28|35|60)\)|certificate verify failed|\bdownload (?:of \S+ )?(?:has )?failed|failed to download|failed to connect to \S+ port'
    - '<urlopen error .*(?:timed out|refused|No route)'
  unless:
    - '(?i)\bwarn|retry|\bUCX|NCCL|\bOFI\b|MPI|btl_|gloo'
  advice:
    - text: Compute nodes often have no route to the internet. Download what the job needs beforehand, or use the site's proxy.
  doubt:
    - text: If the server is the site's own, or the same job reached it before, tell the administrators the node and the time.
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - 'wget: unable to resolve host address data.example.org'
      - 'curl: (7) Failed to connect to data.example.org port 443: Connection refused'
      - 'fetch: <urlopen error [Errno 110] Connection timed out>'

- id: errno.unsupported
  cause: environment
  confidence: low
  general: true
  blame: unknown
  explanation: the filesystem or the kernel does not offer what the program asked for
  patterns:
    - '(?i)(?:\] |: |\()(?:operation not supported|function not implemented|invalid cross-device link|file name too long|no such device\b)'
  unless:
    - '(?i)\bwarn|\bUCX|NCCL|\bOFI\b|MPI|ibv_|cuda|\bfi_|preserving|setting'
  advice:
    - text: Try it with {path|its files} on another filesystem, such as the node's own disk. Parallel filesystems often lack locks, links or mapped files.
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - 'OSError: [Errno 38] Function not implemented: ''/lustre/ana/cache.lock'''

- id: errno.allocation-failed
  cause: memory-exhausted
  confidence: medium
  general: true
  blame: user
  explanation: the program ran out of memory
  patterns:
    - '(?i)\bout of memory\b'
    - '(?i)(?:cannot|can''t|could not|couldn''t|unable to|failed to|failure to|failed attempt to) (?:re)?alloc(?:ate)? (?:(?:\w+ ){0,3}memory|(?P<bytes>-?\d[\d.,]*(?:e\+\d+)? ?(?:[KMGTPEkmgt]i?[Bb]?\b|bytes|B\b)?))'
    - '(?i)(?:memory allocation|malloc|calloc|realloc)(?: ?\(\w*\))?:? (?:of (?P<bytes>-?\d[\d.,]*(?:e\+\d+)? ?(?:[KMGTPEkmgt]i?[Bb]?\b|bytes|B\b)?) )?(?:has )?(?:failed|failure|error)'
    - '(?i)(?:insufficient|not enough) (?:virtual |free |system )?memory'
    - '(?i)memory exhausted'
    - '(?i)\bbad allocation\b|allocation (?:of .{1,40} )?failed.*memory|ran out of (?:virtual |system )?memory|Unable to (?:re)?alloc\w* .{0,40}(?:array|buffer|bytes)|mmap(?:\(\))? failed.*memory'
    - 'Memory allocation still failed'
    - 'PETSC ERROR: Memory requested (?P<bytes>\d+)'
    - 'op\. sys\. refuses to provide memory'
  unless:
    - '(?i)\bif\b|\bavoid|\bmay\b|\bmight\b|\bprevent|in case|\bwhen you'
    - 'PETSC ERROR: Out of memory\. This could be'
    - 'out of memory in \S*/(?:acc|cuda|gpu|hip)/'
    - '(?i)enough (?:GPU )?memory\?'
  advice: *more-memory
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - 'solver: failed to allocate 68719476736 bytes'
      - 'memory allocation of 17179869184 bytes failed'
      - 'op. sys. refuses to provide memory'
    no_match:
      - 'If you run out of memory, lower the cutoff'

- id: errno.text-busy
  cause: environment
  confidence: medium
  explanation: the program was being written to when it was run
  patterns:
    - '(?i)Text file busy'
  advice:
    - text: Do not rebuild or copy over a program that jobs are running.
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - 'job.sh: line 4: ./solver: Text file busy'
