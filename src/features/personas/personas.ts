import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { configuration } from '../../core/config.ts'
import { Emitter } from '../../core/emitter.ts'
import { folders } from '../../core/home.ts'
import { logger } from '../../core/log.ts'
import { type Scope, sharedService } from '../../core/scope.ts'
import { misnamedTwinOf } from '../../core/text-file.ts'
import { watchFolder } from '../../core/watch.ts'
import type { Chat } from '../../qq/chat.ts'
import { DEFAULT_PACK } from './default-pack.ts'
import { MANIFEST, readPack } from './pack.ts'
import { type Persona, toPersona } from './persona.ts'
import { DEFAULT_PERSONA, personaSettings } from './settings.ts'

/** The personas in `data/personas/`, each read when a chat first needs it. */
export class Personas {
  /** Their files were read again. */
  readonly changed = new Emitter()
  readonly folder: string
  readonly #scope: Scope
  readonly #loaded = new Map<string, Persona>()

  constructor(scope: Scope) {
    this.#scope = scope
    this.folder = join(scope.use(folders).data, 'personas')
  }

  /** The persona of a chat, or without one that of private chats. Never throws. */
  of(chat?: Chat): Persona {
    const config = this.#scope.use(configuration)
    const own = chat?.type === 'group' ? config.readGroup(personaSettings, chat.id).persona : undefined
    return this.#get(own ?? config.read(personaSettings).persona)
  }

  /** Every persona that could be chosen. */
  get available(): string[] {
    const written = existsSync(this.folder) ? readdirSync(this.folder) : []
    return [...new Set([DEFAULT_PERSONA, ...written.filter((id) => existsSync(join(this.folder, id, MANIFEST)))])]
  }

  /** Every persona that the config names. */
  get inUse(): string[] {
    const config = this.#scope.use(configuration)
    const ofGroups = config.listedGroups.flatMap((id) => config.readGroup(personaSettings, id).persona ?? [])
    return [...new Set([config.read(personaSettings).persona, ...ofGroups])]
  }

  /** A persona as its files stand now. Throws if they cannot be used. */
  read(id: string): Persona {
    const folder = join(this.folder, id)
    const isBuiltIn =
      id === DEFAULT_PERSONA && !existsSync(join(folder, MANIFEST)) && !misnamedTwinOf(join(folder, MANIFEST))
    return toPersona(id, folder, isBuiltIn ? DEFAULT_PACK : readPack(folder))
  }

  /** Reads the personas in use at once, so that a mistake shows at start-up, and again whenever a file changes. */
  async watch(): Promise<void> {
    const reload = () => {
      for (const id of [...this.#loaded.keys()]) this.#load(id)
      this.changed.emit()
    }
    await watchFolder(this.#scope, this.folder, reload, { depth: 1 })
    for (const id of this.inUse) this.#load(id)
  }

  #get(id: string): Persona {
    return this.#loaded.get(id) ?? this.#load(id)
  }

  #load(id: string): Persona {
    let persona = this.#loaded.get(id)
    try {
      persona = this.read(id)
    } catch (error) {
      const meanwhile = persona ? '仍按之前的运行' : '修好之前用默认角色代替，并且不使用工具'
      this.#scope.use(logger).error(`角色 ${id} 读不了，${meanwhile}`, error)
    }
    // The fallback persona gets no tools or skills, because the unreadable files may have restricted them.
    persona ??= toPersona(id, join(this.folder, id), { ...DEFAULT_PACK, tools: [], skills: [] })
    this.#loaded.set(id, persona)
    return persona
  }
}

export const personas = sharedService('personas', (scope) => new Personas(scope))
