import { randomUUID } from 'node:crypto'
import { posix } from 'node:path'
import { Child } from '../../../core/child.ts'
import { MEGABYTE } from '../../../core/size.ts'
import type { TaskSettings } from '../settings.ts'
import { type Engine, examineEngine, runDocker, START_DOCKER } from './docker-engine.ts'
import { type Launch, type Runner, SANDBOX_USER, SHARED_MEMORY_BYTES, WORKSPACE, writableFolders } from './runner.ts'

/** How long a container outlives its task's time limit, should the host be killed and never remove it. */
const ORPHAN_SECONDS = 120
const LABEL = 'baibao.task'
/** How the client exits when SIGKILL ended the container, as it does at the limit on memory. */
const KILLED = 137
/** The client fills these from its own configuration, passwords included, unless they are given. */
const PROXY_VARIABLES = ['http', 'https', 'ftp', 'all', 'no'].flatMap((scheme) => [
  `${scheme}_proxy`,
  `${scheme.toUpperCase()}_PROXY`,
])

function confinement(settings: TaskSettings, { limitsCpu, volumes }: Engine): string[] {
  const memory = settings.memory_mb * MEGABYTE
  const owned = `uid=${SANDBOX_USER},gid=${SANDBOX_USER},mode=755`
  const writable = writableFolders(settings)
  const unwanted = volumes
    .map((path) => posix.resolve('/', path))
    .filter((path) => !writable.some((ours) => ours.path === path))
  return [
    ...['--network=none', '--read-only', '--cap-drop=ALL', '--security-opt=no-new-privileges', '--ipc=private'],
    ...[`--user=${SANDBOX_USER}:${SANDBOX_USER}`, '--hostname=sandbox', `--workdir=${WORKSPACE}`],
    // `--memory-swap` equal to `--memory` turns swap off.
    ...[`--memory=${memory}`, `--memory-swap=${memory}`, `--pids-limit=${settings.max_processes}`],
    ...(limitsCpu ? ['--cpus=1'] : []),
    ...[`--shm-size=${SHARED_MEMORY_BYTES}`, '--ulimit=core=0', '--no-healthcheck'],
    ...writable.map(({ path, bytes }) => `--tmpfs=${path}:exec,nosuid,nodev,size=${bytes},${owned}`),
    // A volume would be writable room on the host's disk, with no limit.
    ...unwanted.map((path) => `--tmpfs=${path}:ro`),
    ...PROXY_VARIABLES.map((name) => `--env=${name}=`),
    // Every file that passes through the pipes would otherwise stay in the engine's log.
    '--log-driver=none',
  ]
}

/** Throws if this engine cannot give a task what `Runner` promises. */
export async function docker(program: string, { image }: TaskSettings): Promise<Runner> {
  const engine = await examineEngine(program, image)
  // `--rm` misses a container that was created and never started, as when the host is killed between the two.
  const leftovers = [`--filter=label=${LABEL}`, '--filter=until=1h']
  await runDocker(program, ['container', 'prune', '--force', ...leftovers]).catch(() => {})
  return {
    hint: `${START_DOCKER}；镜像 ${image} 里要有 node、bash、tar 和 timeout，且 uid ${SANDBOX_USER} 能运行它们`,
    launch: (script, { settings }) => launch(program, script, settings, engine),
  }
}

function launch(program: string, script: string, settings: TaskSettings, engine: Engine): Launch {
  const name = `baibao-task-${randomUUID()}`
  const args = [
    ...['run', '--rm', '--interactive', '--pull=never', `--name=${name}`, `--label=${LABEL}`],
    ...confinement(settings, engine),
    // `timeout` reaps no orphans. Every command leaves one, and each would count against the limit on processes.
    '--init',
    ...['--entrypoint=timeout', settings.image, '-s', 'KILL', `${settings.max_seconds + ORPHAN_SECONDS}`],
    ...['node', '-e', script],
  ]
  const child = new Child(program, args, { stdio: 'pipe' })
  return {
    child,
    explainExit: (code) =>
      code === KILLED ? `多半是进程和文件占的内存一共超过了 ${settings.memory_mb} MB` : undefined,
    async kill() {
      child.kill()
      await child.ended
      // Ending the client does not end the container.
      await runDocker(program, ['rm', '--force', '--volumes', name]).catch(() => {})
    },
  }
}
