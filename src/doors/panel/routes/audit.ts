import * as z from 'zod'
import { searchAudit } from '../../../audit/search.ts'
import { configuration } from '../../../core/config.ts'
import { Failure } from '../../../core/failure.ts'
import { coreSettings } from '../../../core/settings.ts'
import { DAY, zoneOffset } from '../../../core/time.ts'
import { pipeline } from '../../../runtime/pipeline.ts'
import { recordedUndos } from '../../../runtime/recorded-undos.ts'
import { undoReport } from '../../../runtime/undo-report.ts'
import { PANEL_OWNER, route } from '../route.ts'

const word = z.string().trim().max(200).optional()

const filter = {
  tool: word,
  caller: word,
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

export const auditRoutes = {
  'GET /audit': route(filter, ({ day, ...rest }, { account, host }) => {
    const until = day ? endOf(day, account.use(configuration).read(coreSettings).timezone) : undefined
    const { rows, next } = searchAudit(account, { ...rest, until })
    const stores = host.accounts.active.map((each) => each.use(recordedUndos))
    return {
      next,
      rows: rows.map((row) => ({ ...row, undo: stores.find(({ get }) => get(row.id))?.get(row.id)?.label })),
    }
  }),

  'POST /audit/undo': route({ id: z.int() }, async ({ id }, { host }) => {
    const account = host.accounts.active.find((each) => each.use(recordedUndos).get(id))
    const undos = account?.use(recordedUndos)
    const undo = undos?.get(id)
    if (!account || !undos || !undo) throw new Failure('param', '这条记录不能撤销：它撤销过了，或 baibao 之后重启过')
    // Taken at once, so that a second click cannot run it again.
    undos.forget(id)
    try {
      if (!(await undo.isUnchanged())) throw new Failure('param', `没有撤销“${undo.label}”：它后来又被改过了`)
      return undoReport(undo, await account.use(pipeline).run(undo.call.name, undo.call.arguments, PANEL_OWNER))
    } catch (error) {
      if (!(error instanceof Failure && error.outcomeUnknown)) undos.keep(id, undo)
      throw error
    }
  }),
}
