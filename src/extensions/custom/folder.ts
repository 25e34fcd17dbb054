import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { folders } from '../../core/home.ts'
import type { Scope } from '../../core/scope.ts'

export const TOOL_NAME = /^(?!mcp__)[\p{L}_][\p{L}\p{N}_.-]{0,63}$/u
/** A name that can also be a file's, on any system. */
export const NEW_TOOL_NAME = /^(?!mcp__|(con|nul|prn|aux|com\d|lpt\d)$)[a-z][\w-]{0,63}$/i

export const toolsFolder = (scope: Scope): string => join(scope.use(folders).data, 'tools')

/** Shared code, editors' copies and chatai-plugin's base class are not tools. */
export const isToolFile = (name: string): boolean =>
  /^[^._~#][^/\\:]*\.m?[jt]s$/.test(name) && !/\.d\.m?ts$/.test(name) && name !== 'CustomTool.js'

/** The first file to declare a name has it, so `a.js` must come before its copies, such as `a - 副本.js` and `a.bak.js`. */
const sortKey = (name: string) => name.replace(/\.(?=\w+$)/, '\0')

export function listToolFiles(scope: Scope): string[] {
  const folder = toolsFolder(scope)
  if (!existsSync(folder)) return []
  return readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => (!entry.isDirectory() && isToolFile(entry.name) ? entry.name : []))
    .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1))
}
