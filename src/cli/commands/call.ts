import { buffer } from 'node:stream/consumers'
import { isReadOnly } from '../../core/environment.ts'
import { Failure, messageOf } from '../../core/failure.ts'
import { commandFailure } from '../../core/file-access.ts'
import { findHome } from '../../core/home.ts'
import { maskedJson } from '../../core/secrets.ts'
import { decodeText } from '../../core/text-file.ts'
import { builtCatalog } from '../../host/catalog/built.ts'
import { findHost } from '../../host/find.ts'
import { type OwnerOptions, ownerCaller } from '../../host/owner.ts'
import { pipeline } from '../../runtime/pipeline.ts'

interface CallOptions {
  home?: string
  json: string
  account?: string
  /** Words after the tool's name, as when a shell has split the JSON. */
  surplus?: string[]
}

const QUOTING_HINT = '终端吃掉引号时（Windows 上常见），把 JSON 存成文件，用 --json - < 文件 传入'

export async function call(name: string, options: CallOptions): Promise<number> {
  try {
    if (options.surplus?.length) {
      throw new Failure('param', `多出了 ${options.surplus.join(' ')}：参数要写成一段 JSON，跟在 --json 后面`, {
        hint: QUOTING_HINT,
      })
    }
    console.log(maskedJson({ ok: true, result: (await run(name, options)) ?? null }))
    return 0
  } catch (error) {
    const { kind, explanation } = commandFailure(error)
    console.log(maskedJson({ ok: false, error: { kind, message: explanation } }))
    return 1
  }
}

async function run(name: string, options: CallOptions): Promise<unknown> {
  const args = parseArguments(options.json === '-' ? decodeText(await buffer(process.stdin), 'stdin') : options.json)
  const owner: OwnerOptions = {
    account: options.account,
    readOnlyBy: isReadOnly(process.env) ? 'ONEBOT_READONLY=1' : undefined,
  }
  const home = findHome(options.home)
  const host = await findHost(home)
  if (host) return host.ask('run', { ...owner, name, args })

  const { root, account } = await (await import('../../host/home.ts')).openStandalone(
    home,
    builtCatalog(),
    options.account,
  )
  try {
    return await account.use(pipeline).run(name, args, ownerCaller('cli', owner))
  } finally {
    await root.close()
  }
}

function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch (error) {
    throw new Failure('param', `--json 不是有效的 JSON：${messageOf(error)}`, { hint: QUOTING_HINT })
  }
}
