import { type CSSVariablesResolver, createTheme } from '@mantine/core'

const CHINESE = '"PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif'
const closable = { closeButtonProps: { 'aria-label': '关闭' } }

export const theme = createTheme({
  primaryColor: 'indigo',
  primaryShade: 8,
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  fontFamily: `-apple-system, "Segoe UI", ${CHINESE}`,
  fontFamilyMonospace: `ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", ${CHINESE}`,
  headings: { fontWeight: '600', sizes: { h1: { fontSize: '1.5rem' }, h2: { fontSize: '1.05rem' } } },
  components: {
    Badge: {
      defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 500 },
      styles: { root: { flexShrink: 0 } },
    },
    Card: { defaultProps: { withBorder: true, padding: 'md' } },
    Drawer: { defaultProps: { ...closable, position: 'right', size: 'lg' } },
    Modal: { defaultProps: { ...closable, size: 'lg' } },
    Notification: { defaultProps: closable },
    InputWrapper: { defaultProps: { inputWrapperOrder: ['label', 'input', 'description', 'error'] } },
  },
})

/** In the dark the kit's tints are nearly solid, with white text whatever the colour. */
const softTints = Object.fromEntries(
  ['indigo', 'red', 'green', 'yellow', 'orange', 'grape', 'gray'].flatMap((colour) => {
    const name = `--mantine-color-${colour}`
    const tint = (percent: number) => `color-mix(in srgb, var(${name}-6) ${percent}%, transparent)`
    return [
      [`${name}-light`, tint(18)],
      [`${name}-light-hover`, tint(26)],
      [`${name}-light-color`, `var(${name}-3)`],
    ]
  }),
)

/** Our own surfaces, and darker text where the kit's is too faint for WCAG AA. */
export const readableColours: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-dimmed': '#5c636b',
    '--mantine-color-placeholder': '#6c737b',
    '--mantine-color-error': '#c92a2a',
    '--mantine-color-red-filled': '#c92a2a',
    '--mantine-color-indigo-light-color': '#2d42ab',
    '--mantine-color-red-light-color': '#a61e1e',
    '--mantine-color-green-light-color': '#1b6b2c',
    '--mantine-color-yellow-light-color': '#7a4d00',
    '--mantine-color-orange-light-color': '#9c3407',
    '--page': '#f5f6f8',
    '--surface': '#fff',
    '--bubble': '#fff',
    '--editor': '#fff',
    '--hairline': 'var(--mantine-color-gray-2)',
  },
  dark: {
    ...softTints,
    '--mantine-color-dimmed': '#adb0b5',
    '--mantine-color-placeholder': '#9a9da2',
    '--mantine-color-error': '#ff8787',
    '--mantine-color-red-filled': '#c92a2a',
    '--mantine-color-anchor': '#91a7ff',
    '--page': '#1a1a1c',
    '--editor': '#121214',
    '--bubble': 'var(--mantine-color-dark-5)',
    '--hairline': 'var(--mantine-color-dark-5)',
    '--surface': 'var(--mantine-color-dark-7)',
  },
})
