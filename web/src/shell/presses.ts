const buttonOf = ({ target }: Event) =>
  target instanceof Element ? target.closest<HTMLElement>('.mantine-Button-root') : null

/** Makes one press of any button count exactly once. */
export function steadyPresses(): void {
  // A picker changes its height as it loses the focus, which would move the button from under the pointer.
  addEventListener('mousedown', (event) => buttonOf(event) && event.preventDefault(), true)
  addEventListener(
    'click',
    (event) => {
      const button = buttonOf(event)
      if (event.detail === 1) button?.focus({ preventScroll: true, focusVisible: false })
      if (!button || event.detail < 2) return
      // The second half of a double click comes before the button shows that it is busy.
      event.preventDefault()
      event.stopPropagation()
    },
    true,
  )
}
