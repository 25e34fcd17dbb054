import { closeSync, existsSync, lstatSync, openSync, readlinkSync, realpathSync } from 'node:fs'
import { readdir, readFile } from 'node:fs/promises'
import type { Duplex, Readable } from 'node:stream'
import { json } from 'node:stream/consumers'
import { setTimeout as delay } from 'node:timers/promises'
import * as z from 'zod'
import { Child } from '../../../core/child.ts'
import { Failure } from '../../../core/failure.ts'
import { MEGABYTE } from '../../../core/size.ts'
import {
  type Runner,
  SANDBOX_USER,
  type SandboxSpec,
  SHARED_MEMORY_BYTES,
  WORKSPACE,
  writableFolders,
} from './runner.ts'

const NOBODY = 65534
const MEMORY_POLL_MS = 200
const INFO_FD = 3
/** Made up, since programs expect to find their user and `localhost`, and the host's own files are not theirs to see. */
const MADE_UP_FILES = [
  { fd: 4, path: '/etc/passwd', text: `task:x:${SANDBOX_USER}:${SANDBOX_USER}::${WORKSPACE}:/bin/bash\n` },
  { fd: 5, path: '/etc/hosts', text: '127.0.0.1 localhost sandbox\n' },
]
const NODE_FD = 6

const launchInfo = z.object({ 'child-pid': z.int().min(2) })

const PROGRAM_FOLDERS = ['bin', 'sbin', 'lib', 'lib32', 'lib64', 'libexec', 'share', 'include']
/** Programs, and the parts of `/etc` that they cannot do without. `/usr/src` and `/usr/local/etc` are left out. */
const SYSTEM_PATHS = [
  ...['', '/usr', '/usr/local'].flatMap((prefix) => PROGRAM_FOLDERS.map((name) => `${prefix}/${name}`)),
  ...['alternatives', 'ld.so.cache', 'fonts', 'matplotlibrc'].map((name) => `/etc/${name}`),
  ...['ssl/certs', 'ssl/cert.pem', 'ca-certificates', 'pki/ca-trust', 'pki/tls/certs'].map((name) => `/etc/${name}`),
]

const isShown = (path: string) => SYSTEM_PATHS.some((folder) => path.startsWith(`${folder}/`))
const isRunning = ({ process }: Child) => process.exitCode === null && process.signalCode === null
const realPaths = (paths: string[]) => paths.filter((path) => existsSync(path)).map((path) => realpathSync(path))

function systemMounts(hidden: string[]): string[] {
  const shown = SYSTEM_PATHS.filter((path) => existsSync(path)).flatMap((path) =>
    lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind', path, path],
  )
  const inSight = realPaths(hidden).filter(isShown)
  const outermost = inSight.filter((path) => !inSight.some((other) => path.startsWith(`${other}/`)))
  return [...shown, ...outermost.flatMap((path) => ['--tmpfs', path, '--remount-ro', path])]
}

/** The system's Node if it has one. Else ours, whose folder may be anywhere and is never shown. */
function nodeFor(isRoot: boolean): { path: string; mount: string[]; fd?: number } {
  const installed = realPaths([process.execPath, '/usr/local/bin/node', '/usr/bin/node']).find(isShown)
  if (installed) return { path: installed, mount: [] }
  const path = '/opt/bin/node'
  if (!isRoot) return { path, mount: ['--ro-bind', process.execPath, path] }
  // `nobody` cannot reach into root's folders, so it is handed a copy.
  return { path, mount: ['--perms', '0555', '--file', String(NODE_FD), path], fd: openSync(process.execPath, 'r') }
}

function confinement({ settings, hidden }: SandboxSpec, nodeMount: string[]): string[] {
  const writable = [...writableFolders(settings), { path: '/dev/shm', bytes: SHARED_MEMORY_BYTES }]
  return [
    ...['--unshare-all', '--unshare-user', '--disable-userns', '--die-with-parent', '--new-session'],
    ...['--cap-drop', 'ALL', '--uid', `${SANDBOX_USER}`, '--gid', `${SANDBOX_USER}`, '--hostname', 'sandbox'],
    ...['--info-fd', `${INFO_FD}`, '--proc', '/proc', '--dev', '/dev'],
    ...systemMounts(hidden),
    ...MADE_UP_FILES.flatMap(({ fd, path }) => ['--file', `${fd}`, path]),
    ...nodeMount,
    ...writable.flatMap(({ path, bytes }) => ['--size', `${bytes}`, '--tmpfs', path]),
    // Left writable, /dev and / would let a task fill the host's memory.
    ...['--remount-ro', '/dev', '--remount-ro', '/', '--chdir', WORKSPACE],
    ...['/usr/bin/prlimit', `--nproc=${settings.max_processes}`, `--data=${settings.memory_mb * MEGABYTE}`],
    ...[`--fsize=${(settings.workspace_mb + 1) * MEGABYTE}`, '--nofile=1024', '--core=0'],
  ]
}

/** What the processes under a sandbox's first one hold, as its own `/proc` lists them. */
async function memoryInUse(firstPid: number): Promise<number> {
  const proc = `/proc/${firstPid}/root/proc`
  let kilobytes = 0
  for (const pid of (await readdir(proc)).filter((name) => /^\d+$/.test(name))) {
    const status = await readFile(`${proc}/${pid}/status`, 'latin1').catch(() => '')
    for (const [, amount] of status.matchAll(/^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm)) kilobytes += Number(amount)
  }
  return kilobytes * 1024
}

/** Without a cgroup the kernel limits each process alone, so their sum is polled. */
async function watchMemory(child: Child, firstPid: number, megabytes: number): Promise<Failure | undefined> {
  while (isRunning(child)) {
    if ((await memoryInUse(firstPid)) > megabytes * MEGABYTE) {
      return new Failure('limit', `任务用的内存超过了 ${megabytes} MB`)
    }
    await delay(MEMORY_POLL_MS, undefined, { ref: false })
  }
  return undefined
}

export const bubblewrap = (program: string): Runner => ({
  hint: '需要 bubblewrap 0.8 以上（不能是 setuid 的）和 prlimit（util-linux），且系统允许普通用户创建 user namespace',

  launch(script, spec) {
    // The kernel exempts root from the limit on processes, even inside a namespace.
    const isRoot = process.getuid?.() === 0
    const node = nodeFor(isRoot)
    const child = new Child(program, [...confinement(spec, node.mount), node.path, '-e', script], {
      // Empty from the start: `--clearenv` would leave bubblewrap's own readable in /proc/1/environ.
      env: {},
      cwd: '/',
      stdio: [...Array<'pipe'>(NODE_FD).fill('pipe'), ...(node.fd === undefined ? [] : [node.fd])],
      ...(isRoot && { uid: NOBODY, gid: NOBODY }),
    })
    if (node.fd !== undefined) closeSync(node.fd)
    for (const { fd, text } of MADE_UP_FILES)
      (child.process.stdio.at(fd) as Duplex)
        .on('error', () => {})
        .resume()
        .end(text)
    let firstPid: number | undefined
    const informed = json(child.process.stdio[INFO_FD] as Readable).then((info) => {
      firstPid = launchInfo.parse(info)['child-pid']
      return firstPid
    })
    informed.catch(() => {})
    return {
      child,
      watch: (onBreach) =>
        void informed
          .then((pid) => watchMemory(child, pid, spec.settings.memory_mb))
          .catch((cause: unknown) => new Failure('service', '沙箱意外退出，或读不到它的内存用量', { cause }))
          .then((breach) => breach && onBreach(breach)),
      async kill() {
        try {
          // The kernel ends a namespace with its first process, and bubblewrap then reaps that and exits.
          if (firstPid && isRunning(child)) process.kill(firstPid, 'SIGKILL')
          else child.kill()
        } catch {
          child.kill()
        }
        await child.ended
      },
    }
  },
})
