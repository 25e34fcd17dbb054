import { Failure } from '../../core/failure.ts'
import { clip, oneLine } from '../../core/text.ts'
import { QQ } from '../../qq/qq.ts'
import type { Aspect, StateOf, Subject } from '../../qq/reported-states.ts'
import { displayName } from '../../qq/roster.ts'
import type { Segment } from '../../qq/segments.ts'
import type { Undo } from '../../runtime/caller.ts'
import type { ToolContext } from '../../runtime/context.ts'

const NAMES_SHOWN = 3
const LONGEST_NAME = 16

/** One kind of state that moderation changes. */
export interface Reversible<A extends Aspect> {
  aspect: A
  /** What was done, to complete "已撤销：…". */
  label(people: string, after: StateOf<A>): string
  /** Undefined where the implementation cannot say. */
  read?(qq: QQ, subject: Subject): Promise<StateOf<A> | undefined>
  /** What to take the earlier state for when nothing tells. Without it, no undo is offered then. */
  assume?(after: StateOf<A>): StateOf<A> | undefined
  isSame?(a: StateOf<A>, b: StateOf<A>): boolean
  /** The call that brings the earlier states back. */
  revert(changes: Changed<A>[]): Undo['call']
}

export interface Changed<A extends Aspect> {
  /** The member, the group or the message. */
  id: number
  subject: Subject
  before: StateOf<A>
  after: StateOf<A>
}

export type Change<A extends Aspect> = (
  subject: Subject,
  after: StateOf<A>,
  write: () => Promise<void>,
) => Promise<void>

/** Runs `work`, and in chat offers one undo for everything that it changed through `change`. */
export async function undoably<A extends Aspect, Result>(
  { qq, caller, offerUndo }: ToolContext,
  kind: Reversible<A>,
  work: (change: Change<A>) => Promise<Result>,
): Promise<Result> {
  if (!offerUndo) return work((_subject, _after, write) => write())
  const { reported } = qq.account
  const changes: Changed<A>[] = []
  const result = await work(async (subject, after, write) => {
    const known = reported.get(kind.aspect, subject)
    const before = (await ask(kind, qq, subject)) ?? known ?? kind.assume?.(after)
    await write()
    reported.set(kind.aspect, subject, after)
    if (before !== undefined) changes.push({ id: subject.at(-1) ?? 0, subject, before, after })
  })
  if (changes.length > 0) offerUndo(undoOf(kind, qq, changes, caller.message?.segments ?? []))
  return result
}

/** Someone who was mentioned needed no member list, so the request may be the only place that has their name. */
function peopleIn({ account }: QQ, changes: { subject: Subject }[], request: readonly Segment[]): string {
  const mentions = request.flatMap((segment) => (segment.type === 'at' ? segment.data : []))
  const names = changes.slice(0, NAMES_SHOWN).map(({ subject: [groupId = 0, userId = 0] }) => {
    const member = account.roster.peek(groupId, userId)
    const name = member ? displayName(member) : mentions.find(({ qq }) => Number(qq) === userId)?.name
    return name ? `${clip(oneLine(name), LONGEST_NAME)}（${userId}）` : ` ${userId} `
  })
  return names.join('、').replace(/ ?、 ?/g, '、') + (changes.length > names.length ? `等 ${changes.length} 人` : '')
}

/** One batch may mute some and free others. */
function labelOf<A extends Aspect>(
  kind: Reversible<A>,
  qq: QQ,
  changes: Changed<A>[],
  request: readonly Segment[],
): string {
  const halves = [changes.filter(({ after }) => after), changes.filter(({ after }) => !after)]
  return halves
    .flatMap((half) => (half[0] ? kind.label(peopleIn(qq, half, request), half[0].after).trim() : []))
    .join('，')
}

function undoOf<A extends Aspect>(
  kind: Reversible<A>,
  qq: QQ,
  changes: Changed<A>[],
  request: readonly Segment[],
): Undo {
  return {
    label: labelOf(kind, qq, changes, request),
    // Built when used, since what is left of an earlier mute shrinks meanwhile.
    get call() {
      return kind.revert(changes)
    },
    // By then this call's own `qq` has been cancelled.
    isUnchanged: () => stillStand(kind, new QQ(qq.account), changes),
    only: (ids) =>
      undoOf(
        kind,
        qq,
        changes.filter(({ id }) => ids.includes(id)),
        request,
      ),
  }
}

/** Not being able to read a state is no reason to refuse changing it. */
function ask<A extends Aspect>(kind: Reversible<A>, qq: QQ, subject: Subject) {
  return kind.read?.(qq, subject).catch((error: unknown) => {
    if (error instanceof Failure && error.kind === 'onebot') return undefined
    throw error
  })
}

async function stillStand<A extends Aspect>(kind: Reversible<A>, qq: QQ, changes: Changed<A>[]): Promise<boolean> {
  const { isSame = Object.is } = kind
  for (const { subject, before, after } of changes) {
    if (!isSame(qq.account.reported.get(kind.aspect, subject) ?? after, after)) return false
    // Implementations answer from caches, so the earlier state may just be stale. Restoring it harms nothing.
    const reported = (await ask(kind, qq, subject)) ?? after
    if (!isSame(reported, after) && !isSame(reported, before)) return false
  }
  return true
}
