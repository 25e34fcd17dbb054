import { useWindowEvent } from '@mantine/hooks'
import { createContext, use, useEffect } from 'react'
import type { AroundNavHandler } from 'wouter'

type Drafts = Set<object>

const everywhere: Drafts = new Set()

/** The drafts that closing the nearest dialog would drop. */
export const DialogDrafts = createContext<Drafts | undefined>(undefined)

/** While it is true, leaving the form takes a second thought. */
export function useUnsaved(isUnsaved: boolean): void {
  const inDialog = use(DialogDrafts)
  useWindowEvent('beforeunload', (event) => isUnsaved && event.preventDefault())
  useEffect(() => {
    if (!isUnsaved) return
    const draft = {}
    everywhere.add(draft)
    inDialog?.add(draft)
    return () => {
      everywhere.delete(draft)
      inDialog?.delete(draft)
    }
  }, [isUnsaved, inDialog])
}

/** Asked by whatever takes forms off the screen. */
export const mayLeave = (drafts = everywhere) => drafts.size === 0 || window.confirm('有修改还没保存，确定不要了吗？')

const isSamePage = (hash: string, other: string) => hash.split('?')[0] === other.split('?')[0]

export const askBeforeLeaving: AroundNavHandler = (navigate, to, options) => {
  if (isSamePage(location.hash, `#${to}`) || mayLeave()) navigate(to, options)
}

/** The browser's Back cannot be stopped, so a refused one is reversed before the router hears of it. */
export function askBeforeGoingBack(): void {
  let shown = location.hash
  addEventListener('hashchange', () => {
    shown = location.hash
  })
  addEventListener('popstate', () => {
    if (!isSamePage(location.hash, shown) && !mayLeave()) history.pushState(null, '', shown)
  })
}
