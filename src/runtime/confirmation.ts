import { Failure } from '../core/failure.ts'
import { type Call, type Proposal, propose, questionAbout } from './asking/question.ts'
import type { Caller } from './caller.ts'
import { hasTrait } from './catalog.ts'
import { type CallPlan, speaksInPrivate } from './plan.ts'
import type { Policy } from './policy.ts'
import { isAtLeast } from './roles.ts'

/** Loaded on demand: only a model's turn needs its caller's words read. */
const requests = () => import('./asking/requested.ts')

/** What the caller must confirm before a turn's call runs, or undefined if it need not wait. */
export async function proposalFor(call: Call, policy: Policy): Promise<Proposal | undefined> {
  const { plan } = call
  if (!plan.caller.turn || [plan.tool.entry, ...plan.approves].every((entry) => policy.skipsConfirmation(entry))) {
    return undefined
  }
  const reason = leakRisk(plan) ?? (isApproved(plan) ? undefined : (gravity(plan) ?? (await doubt(call))))
  return reason === undefined ? undefined : propose(call, reason)
}

/** For what is confirmed whoever asked for it. */
function gravity(plan: CallPlan): string | undefined {
  if (plan.effect === 'destructive') return '做了就无法撤销。'
  const isGrave = plan.mustConfirm || plan.approves.length > 0
  return isGrave || (plan.effect === 'write' && isAtLeast(plan.role, 'admin')) ? '' : undefined
}

function leakRisk(plan: CallPlan): string | undefined {
  const { effect, caller } = plan
  if (!caller.turn?.privacy.isPrivate) return undefined
  if (plan.sendsOut) return '我刚读过私密内容，而这会把网址或查询发到外部。'
  if (effect === 'read' || speaksInPrivate(plan)) return undefined
  if (effect === 'destructive') return '做了就无法撤销。'
  if (caller.chat?.type === 'group') return '我刚读过群里不该看到的内容，这样做可能把它带进群里。'
  // A write could store private data where a later turn finds it, and that turn would not count as private.
  const staysHere = hasTrait(plan.tool.entry, 'speaks') && !plan.leavesCurrentChat
  return staysHere ? undefined : '我刚读过私密内容，这样做可能把它存下来或带到别处。'
}

/** For what runs unasked only on the caller's own word. */
async function doubt(call: Call): Promise<string | undefined> {
  const { plan } = call
  const { consent } = plan.caller
  if (!consent) return undefined
  if (consent.holdsMemories && plan.sendsOut && !(await requests()).carriesNothing(call, consent)) {
    return '我刚看过关于你的记忆，而这会把网址或查询发到外部。'
  }
  const isGuarded = plan.effect !== 'read' && (needsManager(plan) || plan.actsLater)
  if (!isGuarded || !consent.holdsOthersWords) return undefined
  return (await (await requests()).isRequested(call, consent)) ? undefined : '我拿不准这是不是你的意思。'
}

/** A tool that was granted to a member is still a manager's tool. */
const needsManager = ({ role, tool }: CallPlan) => isAtLeast(role, 'manager') || tool.entry.role === 'manager'

const isApproved = ({ caller, tool }: CallPlan) => caller.approved?.includes(tool.entry.name) === true

/** What runs later for someone may read, speak in its own chat, and use what they approved. Anything else throws. */
export function requireApproval(plan: CallPlan): void {
  const { caller, tool } = plan
  if (!caller.approved || plan.effect === 'read' || isApproved(plan)) return
  if (hasTrait(tool.entry, 'speaks') && !plan.leavesCurrentChat && !plan.mentionsEveryone) return
  throw new Failure('denied', `${tool.form.name} 没有执行：创建这个任务时没有批准它这样做`, {
    hint: `不要重试。告诉创建者：需要的话重新创建任务，并在 allow 里写上 ${tool.entry.name}`,
  })
}

/** Notes what a finished call has shown the model. A manager's write only echoes its arguments. */
export function noteResult(plan: CallPlan, value: unknown): void {
  const { consent } = plan.caller
  if (!consent) return
  const { entry } = plan.tool
  const isEcho = plan.effect === 'read' ? entry.name === 'tool_search' : needsManager(plan) || entry.name === 'say'
  consent.holdsOthersWords ||= entry.source !== 'builtin' || !isEcho
  consent.holdsMemories ||= plan.showsMemories && plan.effect === 'read'
  if (entry.source === 'builtin' && hasTrait(entry, 'sends query')) consent.noteLinks(value)
}

/** Asks the caller, and throws unless they agree. `name` is the tool's, for the model. */
export async function requireConfirmation(proposal: Proposal, { turn }: Caller, name: string, signal?: AbortSignal) {
  const isConfirmed = await turn?.confirm?.(questionAbout(proposal), signal, proposal.identity)
  if (!isConfirmed) throw notConfirmed(name, turn?.confirm !== undefined)
}

export function notConfirmed(name: string, couldAsk: boolean): Failure {
  const why = couldAsk ? '调用者没有确认' : '它需要本人确认，而现在没有人可以问'
  return new Failure('denied', `${name} 没有执行：${why}`, { hint: '不要重试' })
}
