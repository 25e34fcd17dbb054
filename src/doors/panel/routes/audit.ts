import * as z from 'zod'
import { searchAudit } from '../../../audit/search.ts'
import { configuration } from '../../../core/config.ts'
import { Failure } from '../../../core/failure.ts'
import type { Scope } from '../../../core/scope.ts'
import { coreSettings } from '../../../core/settings.ts'
import { DAY, zoneOffset } from '../../../core/time.ts'
import { namesOf } from '../../../runtime/catalog.ts'
import { failedMembersIn } from '../../../runtime/fields/batch.ts'
import { pipeline } from '../../../runtime/pipeline.ts'
import { recordedUndos } from '../../../runtime/recorded-undos.ts'
import { registry } from '../../../runtime/registry.ts'
import { undoReport } from '../../../runtime/undo-report.ts'
import { PANEL_OWNER, type PanelContext, route } from '../route.ts'
import { findPeople } from './people.ts'

const word = z.string().trim().max(200).optional()

const filter = {
  /** A tool's name, an alias, or words such as 禁言. */
  tool: word,
  /** The caller or the target, by number or name. */
  person: word,
  chat: word,
  only: z.enum(['failed', 'changes']).optional(),
  /** The last day to show. */
  day: z.iso.date().optional(),
  before: z.int().positive().optional(),
  limit: z.int().min(1).max(200).default(50),
}

function endOf(day: string, zone: string): number {
  const inUtc = Date.parse(day) + DAY
  return inUtc - zoneOffset(inUtc, zone)
}

/** Every name under which the tools that these words mean may have been recorded. */
function toolsMeant(account: Scope, words: string): string[] {
  const tools = account.use(registry)
  const named = tools.find(words)
  const entries = named
    ? [named.entry]
    : tools.entries.filter(({ forms }) =>
        forms.some(({ name, description }) => `${name} ${description}`.includes(words)),
      )
  return [words, ...entries.flatMap(namesOf)]
}

async function peopleMeant(account: Scope, words: string): Promise<string[]> {
  // Alone, or after a name as the page shows it.
  const number = /^(?:.*\()?(\d+)\)?$/.exec(words.normalize('NFKC'))?.[1]
  if (number) return [number]
  return [words, ...(await findPeople(account, words)).map(({ userId }) => String(userId))]
}

/** Real accounts share one log. The playground has its own, in which the same id is another call. */
function undoOf({ account: chosen, host: { accounts } }: PanelContext, id: number) {
  for (const account of accounts.active.includes(chosen) ? accounts.active : [chosen]) {
    const undo = account.use(recordedUndos).get(id)
    if (undo) return { account, undo }
  }
  return undefined
}

export const auditRoutes = {
  'GET /audit': route(filter, async ({ day, tool, person, ...rest }, context) => {
    const { account } = context
    const until = day ? endOf(day, account.use(configuration).read(coreSettings).timezone) : undefined
    const tools = tool ? toolsMeant(account, tool) : undefined
    const people = person ? await peopleMeant(account, person) : undefined
    const { rows, next } = searchAudit(account, { ...rest, tools, people, until })
    return {
      next,
      rows: rows.map(({ is_undone, ...row }) => ({
        ...row,
        undo: undoOf(context, row.id)?.undo.label,
        isUndone: is_undone === 1,
      })),
    }
  }),

  'POST /audit/undo': route({ id: z.int() }, async ({ id }, context) => {
    const kept = undoOf(context, id)
    if (!kept) throw new Failure('param', '这条记录不能撤销：它撤销过了，或 baibao 之后重启过')
    const { account, undo } = kept
    const undos = account.use(recordedUndos)
    // Taken at once, so that a second click cannot run it again.
    undos.forget(id)
    let result: unknown
    try {
      if (!(await undo.isUnchanged())) throw new Failure('param', `没有撤销“${undo.label}”：它后来又被改过了`)
      result = await account.use(pipeline).run(undo.call.name, undo.call.arguments, { ...PANEL_OWNER, undoes: undo })
    } catch (error) {
      if (!(error instanceof Failure && error.outcomeUnknown)) undos.keep(id, undo)
      throw error
    }
    const report = undoReport(undo, result)
    if (failedMembersIn(result).length > 0) throw new Failure('onebot', report)
    return report
  }),
}
