/** The ways into QQ by their keys in the settings, in the order in which we recommend them. */
export const PROTOCOLS = {
  qq_official: {
    label: 'QQ 官方机器人',
    needs: '不用装别的程序，扫码或填 AppID 就行。',
    offers: '聊天、记忆、提醒、联网和禁言都有。不能踢人、改名片、管群文件；个人的机器人只能进自己管理的群。',
    risk: '腾讯提供的接口，不会让你的 QQ 号被封。',
  },
  milky: {
    label: 'Milky',
    needs: '要另外运行 LLBot、Napuketto、Lagrange 或 Yogurt，在上面登录一个 QQ 号。',
    offers: '像普通 QQ 号一样进任何群，能踢人、发公告、管群文件、读历史消息。',
    risk: '非官方途径，可能被封号，请用小号。',
  },
  onebot: {
    label: 'OneBot',
    needs: '同样要一个登录着 QQ 的协议端。适合已经在用 OneBot 11 的人。',
    offers: '能做的事看协议端：LLBot 和 Milky 相当，Napuketto 少一些。',
    risk: '非官方途径，可能被封号，请用小号。',
  },
}

export type ProtocolKey = keyof typeof PROTOCOLS

export const PROTOCOL_KEYS = Object.keys(PROTOCOLS) as ProtocolKey[]

/** An entry of the settings, or the place for a new one. */
export interface Place {
  protocol: ProtocolKey
  index: number
}

export interface FormProps {
  index: number
  onSaved(): void
}
