"""A script for Linux without bubblewrap: it gives up its rights, and then runs a command.

Landlock, which needs no privilege, confines it to a few folders. The system's libseccomp then
allows only the calls that Python needs, which also covers what an older Landlock lacks.
It runs on its own, so it imports nothing of ours.
"""

import ctypes
import errno
import json
import os
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

# From <linux/landlock.h>. The numbers of these calls are the same on every processor.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, MAKE_CHAR, MAKE_BLOCK = 1, 2, 4, 8, 1 << 6, 1 << 11
TRUNCATE = 1 << 14
RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}  # how many there are; later versions have 16
SIGNALS_SINCE, SIGNALS_AND_ABSTRACT_SOCKETS = 6, 3
ADOPT_ORPHANS, NO_NEW_PRIVILEGES, CAPABILITIES_VERSION = 36, 38, 0x20080522

# From <seccomp.h>
ALLOW, RETURN_ERROR, MASKED_EQUAL = 0x7FFF0000, 0x00050000, 7
Condition = tuple[int, int, int]  # which argument, a mask, and what it must then equal

ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 sendfile lseek
    copy_file_range close close_range dup dup2 dup3 pipe pipe2 fsync fdatasync ftruncate fadvise64
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat creat
    rename renameat renameat2 link linkat symlink symlinkat
    mmap munmap mremap mprotect madvise msync brk membarrier
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    recvfrom recvmsg sendto sendmsg shutdown getsockname getsockopt
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending
    sigaltstack alarm pause getitimer setitimer restart_syscall
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getpid getppid gettid getuid geteuid getgid getegid getgroups getresuid getresgid getpgrp
    getrlimit setrlimit getrusage getrandom uname sysinfo
    fork vfork execve wait4 waitid exit exit_group
"""
# Landlock does not cover these, and harmless code makes them, so they succeed and do nothing.
# With no new session or group, everything that a worker starts can be ended with it.
IGNORED = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes utimensat
    setxattr lsetxattr fsetxattr listxattr llistxattr flistxattr flock setsid setpgid
"""
REFUSED = "socket connect bind"
WAYS_OUT = 0x7E028080  # the flags of clone for new namespaces, and for making a sibling
FILE_COMMANDS = [0, 1, 2, 3, 4, 1030, 1031, 1032]  # duplicate, flags and the size of a pipe
DEVICE_COMMANDS = [0x5401, 0x541B, 0x5421, 0x5450, 0x5451]  # is it a terminal; blocking; inheriting


def main() -> None:
    rules, *command = sys.argv[1:]
    libc, seccomp = ctypes.CDLL(None, use_errno=True), ctypes.CDLL("libseccomp.so.2")
    given = json.loads(rules)
    version = min(_call(libc, CREATE_RULESET, None, 0, 1), given.get("newest_version", 99))
    for option in (ADOPT_ORPHANS, NO_NEW_PRIVILEGES):  # the first, so that all it starts is metered
        _require(libc.prctl(option, *map(ctypes.c_ulong, (1, 0, 0, 0))))
    _confine_files(libc, version, given["scratch"], given["shown"], given["covered"])
    _require(libc.capset(struct.pack("Ii", CAPABILITIES_VERSION, 0), bytes(24)))
    _filter_calls(seccomp, version)
    os.execv(command[0], command)


def _confine_files(
    libc: ctypes.CDLL, version: int, scratch: str, shown: list[str], covered: list[str]
) -> None:
    everything = (1 << RIGHTS_BY_VERSION.get(version, 16)) - 1
    scoped = SIGNALS_AND_ABSTRACT_SOCKETS if version >= SIGNALS_SINCE else 0
    attributes = struct.pack("QQQ", everything, 0, scoped)
    ruleset = _call(libc, CREATE_RULESET, attributes, len(attributes), 0)
    hidden = [Path(path).resolve() for path in covered]
    allowed = [rule for top in shown for rule in _readable(Path(top).resolve(), hidden)]
    allowed += [(Path(f"/dev/{name}"), READ_FILE) for name in ("zero", "random", "urandom")]
    allowed.append((Path("/dev/null"), READ_FILE | WRITE_FILE | TRUNCATE))
    allowed.append((Path("/proc/self"), READ_FILE | READ_DIR))
    allowed.append((Path(scratch), ~(MAKE_CHAR | MAKE_BLOCK)))
    for path, rights in allowed:
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:
            continue
        if not path.is_dir():
            rights &= ~READ_DIR
        _call(libc, ADD_RULE, ruleset, 1, struct.pack("=Qi", rights & everything, descriptor), 0)
        os.close(descriptor)
    _call(libc, RESTRICT_SELF, ruleset, 0)


def _readable(path: Path, hidden: list[Path]) -> Iterator[tuple[Path, int]]:
    """Landlock can only allow, so a folder that holds a hidden one is allowed piece by piece."""
    if path in hidden:
        return
    if not any(path in one.parents for one in hidden):
        yield path, EXECUTE | READ_FILE | READ_DIR
        return
    yield path, READ_DIR  # Python has to list a folder to import from it
    for inner in path.iterdir():
        if not inner.is_symlink():
            yield from _readable(inner, hidden)


def _filter_calls(seccomp: ctypes.CDLL, version: int) -> None:
    seccomp.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(seccomp.seccomp_init(RETURN_ERROR | errno.ENOSYS))

    def add(names: str, *conditions: Condition, action: int = ALLOW) -> None:
        packed = b"".join(struct.pack("IIQQ", n, MASKED_EQUAL, *rest) for n, *rest in conditions)
        for number in map(seccomp.seccomp_syscall_resolve_name, names.encode().split()):
            if number >= 0:  # or else this processor has no such call
                _require(
                    seccomp.seccomp_rule_add_array(context, action, number, len(conditions), packed)
                )

    whole = 0xFFFFFFFF
    add(ALLOWED)
    add(IGNORED, action=RETURN_ERROR)
    add(REFUSED, action=RETURN_ERROR | errno.EACCES)
    add("socketpair", (0, whole, 1), (1, 0xF, 1))  # only a stream, which can reach nobody else
    add("clone", (0, WAYS_OUT, 0))
    add("prlimit64", (0, whole, 0))
    for command in FILE_COMMANDS:
        add("fcntl", (1, whole, command))
    for command in DEVICE_COMMANDS:
        add("ioctl", (1, whole, command))
    for name, flags in (("open", 1), ("openat", 2)):  # opening to read must not cut a file short
        add(name, (flags, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            add(name, (flags, os.O_ACCMODE, mode))
    if version >= SIGNALS_SINCE:
        add("kill tkill tgkill")
    else:
        add("kill", (0, whole, 0))
        add("kill tgkill", (0, whole, os.getpid()))
    _require(seccomp.seccomp_load(context))


def _call(libc: ctypes.CDLL, *arguments: int | bytes | None) -> int:
    words = (ctypes.c_long(one) if isinstance(one, int) else one for one in arguments)
    return _require(libc.syscall(*words))


def _require(outcome: int) -> int:
    if outcome < 0:
        raise OSError(ctypes.get_errno(), "the worker could not be confined")
    return outcome


if __name__ == "__main__":
    main()
