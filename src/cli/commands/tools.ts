import { createInterface } from 'node:readline'
import { findHome } from '../../core/home.ts'
import type { Scope } from '../../core/scope.ts'
import { builtCatalog } from '../../host/catalog/built.ts'
import { findHost } from '../../host/find.ts'
import { openStandalone } from '../../host/home.ts'
import { ownerCaller } from '../../host/owner.ts'
import { pipeline } from '../../runtime/pipeline.ts'
import { deployment, featureCapabilities } from '../../runtime/policy.ts'
import { registry } from '../../runtime/registry.ts'
import { glimpseImplementation, rankAll } from '../../runtime/search/search.ts'
import { describeSignature } from '../../runtime/signature.ts'

const RESULTS = 10

interface ToolsOptions {
  home?: string
  json?: boolean
}

async function withAccount(options: ToolsOptions, work: (account: Scope) => Promise<void>): Promise<number> {
  const { root, account } = await openStandalone(findHome(options.home), builtCatalog())
  try {
    await root.use(registry).gather()
    await work(account)
    return 0
  } finally {
    await root.close()
  }
}

export function listTools(options: ToolsOptions): Promise<number> {
  return withAccount(options, async (account) => {
    if (await findHost(findHome(options.home))) {
      account.provide(deployment, { host: true, simulated: false })
      for (const capability of account.use(featureCapabilities).values()) await capability().probe()
    }
    await glimpseImplementation(account)
    const { registry: tools, policy } = account.use(pipeline)
    const rows = tools.entries.flatMap((entry) => {
      const [first, ...others] = tools.namedTools(entry)
      if (!first) return []
      const obstacles = [first, ...others].map((tool) => policy.obstacle(tool, ownerCaller('cli', {})))
      const available = obstacles.includes(undefined)
      const { name, category } = first.form
      const aliases = others.map(({ form }) => form.name)
      const reason = available ? null : obstacles[0]?.message
      const replaces = entry.source === 'builtin' ? undefined : tools.builtin(name)?.entry.name
      return { name, aliases, category, effect: entry.effect, role: entry.role, available, reason, replaces }
    })
    const line = (row: (typeof rows)[number]) => {
      const notes = [row.replaces && `替换了内置的 ${row.replaces}`, row.reason].filter(Boolean).join('；')
      return [row.name, row.category, row.effect, row.role, row.aliases.join(','), notes].join('\t').trimEnd()
    }
    console.log(options.json ? JSON.stringify(rows) : rows.map(line).join('\n'))
  })
}

export function searchTools(words: string[], options: ToolsOptions): Promise<number> {
  return withAccount(options, async (account) => {
    for await (const query of words.length > 0 ? [words.join(' ')] : createInterface({ input: process.stdin })) {
      const found = (await rankAll(account, query)).flatMap(
        ({ entry }) => account.use(registry).namedTools(entry)[0]?.form ?? [],
      )
      const forms = found.slice(0, RESULTS)
      if (options.json) console.log(JSON.stringify(forms.map(({ name }) => ({ name }))))
      else console.log(forms.map((form) => describeSignature(form, undefined)).join('\n') || '没有找到')
    }
  })
}
