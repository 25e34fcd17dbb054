import type { Fields } from '../values.ts'

export interface Login {
  user_id: number
  nickname: string
}

export interface ReceivedLikes {
  total: number | undefined
  new: number | undefined
  recent: { user_id: number; nickname: string; count: number; time: Date | undefined }[]
}

export interface Favourite {
  time: Date | undefined
  author: string
  title: string
  text: string
}

export interface Mood {
  content: string
  images: Buffer[]
  /** Qzone's own number for who may see it. */
  audience: number
}

/** The account itself, its profile and its Qzone. */
export interface AccountOperations {
  getLogin(): Promise<Login>
  /** It reaches the other side, so it also tests the connection. Further fields are counters, shown as they are. */
  getStatus(): Promise<{ online: boolean | undefined; good: boolean | undefined }>
  getVersion(): Promise<{ app_name: string; app_version: string; protocol_version: string }>
  canSend?(kind: 'image' | 'record'): Promise<boolean>
  /** For `qun.qq.com` by default. */
  getCookies?(domain?: string): Promise<string>
  getCsrfToken?(): Promise<number>

  /** `file` is `base64://`. */
  setAvatar?(file: string): Promise<void>
  setSignature?(text: string): Promise<void>
  getReceivedLikes?(count: number): Promise<ReceivedLikes>
  listOnlineClients?(): Promise<{ device: string; kind: string }[]>
  listModelNames?(model?: string): Promise<{ name: string; need_pay: boolean }[]>
  addFavourite?(text: string, brief: string): Promise<void>
  listFavourites?(category: number, count: number): Promise<Favourite[]>

  // Without these four, Qzone is reached through its web pages with the cookies. Replies are Qzone's own.
  publishMood?(mood: Mood): Promise<Fields>
  deleteMood?(tid: string): Promise<Fields>
  likeMood?(author: number, tid: string): Promise<Fields>
  listMoods?(author: number, offset: number, count: number): Promise<Fields>
}
