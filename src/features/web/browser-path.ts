import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

const COMMANDS = ['google-chrome-stable', 'google-chrome', 'chromium', 'chromium-browser', 'microsoft-edge']
const MAC_APPS = ['Google Chrome', 'Microsoft Edge', 'Chromium']
const WINDOWS_PROGRAMS = [
  'Google\\Chrome\\Application\\chrome.exe',
  'Microsoft\\Edge\\Application\\msedge.exe',
  'Chromium\\Application\\chrome.exe',
]

export const HOW_TO_GET_A_BROWSER =
  '安装 Chrome、Edge 或 Chromium（Debian：apt install chromium）；装在别处时，把路径写进 web_read.browser_path'

function usualPlaces(): string[] {
  const { env, platform } = process
  if (platform === 'darwin') return MAC_APPS.map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`)
  const [folders, names] =
    platform === 'win32'
      ? [[env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA], WINDOWS_PROGRAMS]
      : [env.PATH?.split(delimiter) ?? [], COMMANDS]
  return names.flatMap((name) => folders.flatMap((folder) => (folder ? join(folder, name) : [])))
}

/** An installed Chrome, Edge or Chromium. A configured path is the only place looked at. */
export function findBrowser(configured?: string): string | undefined {
  return (configured ? [configured] : usualPlaces()).find((path) => existsSync(path))
}

/** Chromium refuses to start its sandbox as root. */
export const canSandboxBrowser = () => process.getuid?.() !== 0
