import { createHash } from 'node:crypto'
import { existsSync, realpathSync } from 'node:fs'
import { Config } from './config.ts'
import type { ConfigSchema } from './config-schema.ts'
import { conform, type Problem } from './conform.ts'
import { Failure } from './failure.ts'
import { isRecord } from './json-schema.ts'
import { port } from './scope.ts'
import { registerSecret, URL_PASSWORD } from './secrets.ts'
import { readOptionalFile, writePrivateFile } from './text-file.ts'
import { describeProblems } from './validate.ts'
import { YamlFile } from './yaml.ts'
import { editYaml, type YamlEdit } from './yaml-edit.ts'

export type ConfigEdit = YamlEdit

const FILE_NAME = 'config.yaml'
const VARIABLE = /\$\{(\w+)\}/g

/** `config.yaml` on disk. A read or a save that fails leaves the last good configuration in force. */
export class ConfigFile {
  readonly config = new Config()
  readonly path: string
  readonly schema: ConfigSchema
  #text = ''

  constructor(path: string, schema: ConfigSchema) {
    this.path = path
    this.schema = schema
    this.reload()
  }

  /** Changes whenever the file's content does. */
  get revision(): string {
    return createHash('sha256').update(this.#text).digest('hex').slice(0, 16)
  }

  /** The values as they were written, with each `${NAME}` still a reference. */
  get unexpanded(): unknown {
    return conform(new YamlFile(this.#text, FILE_NAME).value ?? {}, this.schema.json, [])
  }

  /** The environment variables that it reads. */
  get variables(): string[] {
    return Array.from(this.#text.matchAll(VARIABLE), ([, name = '']) => name)
  }

  /** The configuration that saving these edits would give. */
  preview(edits: ConfigEdit[]): Config {
    const values = this.#validate(this.#edited(edits), 'edit')
    this.#registerSecrets(values)
    return new Config(values)
  }

  reload(): void {
    const text = readOptionalFile(this.path)
    if (text !== this.#text) this.#adopt(text, this.#validate(text, 'file'))
  }

  /** Applies edits to the file as it is now, keeping its comments and `${NAME}` references. */
  save(edits: ConfigEdit[], basedOnRevision?: string): void {
    this.reload()
    if (basedOnRevision !== undefined && basedOnRevision !== this.revision) {
      throw new Failure('config', `${FILE_NAME} 在此期间被改过，这次修改没有保存`, { hint: '刷新后再改一次' })
    }
    const text = this.#edited(edits)
    const values = this.#validate(text, 'edit')
    writePrivateFile(existsSync(this.path) ? realpathSync(this.path) : this.path, text)
    this.#adopt(text, values)
  }

  #edited(edits: ConfigEdit[]): string {
    return editYaml(new YamlFile(this.#text, FILE_NAME), edits)
  }

  #adopt(text: string, values: Record<string, unknown>): void {
    this.#registerSecrets(values)
    this.#text = text
    this.config.replace(values)
  }

  #registerSecrets(values: Record<string, unknown>): void {
    this.schema.mapSecrets(values, registerSecret)
    for (const [password] of JSON.stringify(values).matchAll(URL_PASSWORD)) registerSecret(password)
  }

  #validate(text: string, source: 'file' | 'edit'): Record<string, unknown> {
    const file = new YamlFile(text, FILE_NAME)
    const slips: Problem[] = file.doubts()
    const result = this.schema.validate(expandVariables(file.value ?? {}, [], slips))
    if (result.ok && slips.length === 0) return result.value
    const problems = slips.length > 0 || result.ok ? slips : result.problems
    // A refused edit is never written, so its error cannot give a line number.
    if (source === 'edit') throw new Failure('config', `设置有误，没有改动：\n${describeProblems(problems)}`)
    throw new Failure(
      'config',
      `${this.path} 有误：\n${describeProblems(problems.map((problem) => file.locate(problem)))}`,
    )
  }
}

/** To save on an account's behalf, go through `editableConfig`. */
export const configFile = port<ConfigFile>('config file')

export function expandVariables(value: unknown, path: PropertyKey[], unset: Problem[]): unknown {
  if (Array.isArray(value)) return value.map((item, index) => expandVariables(item, [...path, index], unset))
  if (isRecord(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, expandVariables(item, [...path, key], unset)]),
    )
  }
  if (typeof value !== 'string') return value
  return value.replace(VARIABLE, (_reference, name: string) => {
    if (process.env[name] === undefined) unset.push({ path, message: `环境变量 ${name} 没有设置` })
    return process.env[name] ?? ''
  })
}
