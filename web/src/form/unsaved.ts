import { createContext, use, useEffect, useEffectEvent } from 'react'
import type { AroundNavHandler } from 'wouter'

/** Each says whether it holds something unsaved. */
export type Drafts = Set<() => boolean>

const everywhere: Drafts = new Set()

const hasAny = (drafts: Drafts) => [...drafts].some((isUnsaved) => isUnsaved())

/** The drafts that closing the nearest dialog would drop. */
export const DialogDrafts = createContext<Drafts | undefined>(undefined)

/** While it is true, leaving the form takes a second thought. A function is asked at that moment. */
export function useUnsaved(isUnsaved: boolean | (() => boolean)): void {
  const inDialog = use(DialogDrafts)
  const ask = useEffectEvent(() => (typeof isUnsaved === 'function' ? isUnsaved() : isUnsaved))
  useEffect(() => {
    const draft = () => ask()
    everywhere.add(draft)
    inDialog?.add(draft)
    return () => {
      everywhere.delete(draft)
      inDialog?.delete(draft)
    }
  }, [inDialog])
}

/** Asked by whatever takes forms off the screen. */
export const mayLeave = (drafts = everywhere) => !hasAny(drafts) || window.confirm('有修改还没保存，确定不要了吗？')

const isSamePage = (hash: string, other: string) => hash.split('?')[0] === other.split('?')[0]

export const askBeforeLeaving: AroundNavHandler = (navigate, to, options) => {
  if (isSamePage(location.hash, `#${to}`) || mayLeave()) navigate(to, options)
}

/** The browser's Back cannot be stopped, so a refused one is reversed before the router hears of it. */
export function askBeforeBrowsingAway(): void {
  let shown = location.hash
  addEventListener('hashchange', () => {
    shown = location.hash
  })
  addEventListener('popstate', () => {
    if (!isSamePage(location.hash, shown) && !mayLeave()) history.pushState(null, '', shown)
  })
  addEventListener('beforeunload', (event) => hasAny(everywhere) && event.preventDefault())
}
