import { Failure } from '../../core/failure.ts'
import type { QQ } from '../../qq/qq.ts'
import { asDate, asFields, asNumber, asRows, asText, type Fields } from '../../qq/values.ts'
import { directlyOrByWeb, type QqWeb, unexpectedReply } from '../../qq-web/client.ts'

const MOODS = '/proxy/domain/taotao.qzone.qq.com/cgi-bin'
const MOOD_APP = 311

/** Qzone's own numbers for who may see a post. */
const AUDIENCES = { public: 1, friends: 4, self: 64 }

export interface Mood {
  content: string
  images: Buffer[]
  audience: keyof typeof AUDIENCES
}

/** The account's Qzone. */
export class Qzone {
  readonly #qq: QQ
  readonly #web: () => QqWeb

  constructor(qq: QQ, web: () => QqWeb) {
    this.#qq = qq
    this.#web = web
  }

  /** Returns the post's id. */
  async publish({ content, images, audience }: Mood): Promise<string> {
    const ugc_right = AUDIENCES[audience]
    const direct = () => this.#qq.api.publishMood({ content, images, audience: ugc_right })
    const reply = await directlyOrByWeb(this.#qq, 'publishMood', direct, async () => {
      const uploaded: string[] = []
      for (const image of images) uploaded.push(await this.#upload(image))
      return this.#post(`${MOODS}/emotion_cgi_publish_v6`, (hostuin) => ({
        ...{ hostuin, con: content, ugc_right, format: 'json' },
        ...{ syn_tweet_verson: 1, paramstr: 1, feedversion: 1, ver: 1, who: 1, code_version: 1 },
        ...(uploaded.length > 0 && { richtype: 1, richval: uploaded.join('\t') }),
      }))
    })
    const tid = asText(reply.t1_tid ?? reply.tid)
    if (tid) return tid
    throw new Failure('service', 'QQ 空间没有给出说说的 ID，不确定是否已经发出', {
      hint: '不要重试，先用 get_qzone_feeds 确认',
      outcomeUnknown: true,
    })
  }

  async delete(tid: string): Promise<void> {
    const form = (hostuin: number) => ({ hostuin, tid, t1_source: 1, code_version: 1, format: 'fs' })
    await directlyOrByWeb(
      this.#qq,
      'deleteMood',
      () => this.#qq.api.deleteMood(tid),
      () => this.#post(`${MOODS}/emotion_cgi_delete_v6`, form),
    )
  }

  async like(author: number, tid: string): Promise<void> {
    const key = `http://user.qzone.qq.com/${author}/mood/${tid}`
    const form = (opuin: number) => ({ opuin, unikey: key, curkey: key, appid: MOOD_APP, fid: tid, format: 'json' })
    await directlyOrByWeb(
      this.#qq,
      'likeMood',
      () => this.#qq.api.likeMood(author, tid),
      () => this.#post('/proxy/domain/w.qzone.qq.com/cgi-bin/likes/internal_dolike_app', form),
    )
  }

  async list(author: number, pos: number, num: number) {
    const { total, msglist } = await directlyOrByWeb(
      this.#qq,
      'listMoods',
      () => this.#qq.api.listMoods(author, pos, num),
      () =>
        this.#web().ask('h5.qzone.qq.com', ({ gTk }) => ({
          path: `${MOODS}/emotion_cgi_msglist_v6`,
          query: { uin: author, pos, num, ftype: 0, sort: 0, format: 'jsonp', code_version: 1, g_tk: gTk },
        })),
    )
    if (total === undefined && !msglist) throw unexpectedReply('说说列表')
    const posts = asRows(msglist).map((post) => ({
      tid: asText(post.tid),
      time: asDate(post.time ?? post.created_time),
      comments: asNumber(post.comment_num ?? post.cmtnum),
      images: [post.images ?? post.pic ?? []].flat().length || undefined,
      content: asText(post.content),
    }))
    return { total: asNumber(total) || posts.length, posts }
  }

  async #post(path: string, form: (uin: number) => Record<string, string | number>): Promise<Fields> {
    const reply = await this.#web().ask('h5.qzone.qq.com', ({ gTk, uin }) => ({
      path,
      query: { g_tk: gTk },
      form: { ...form(uin), qzreferrer: `https://user.qzone.qq.com/${uin}` },
      isWrite: true,
    }))
    if (asNumber(reply.subcode)) throw new Failure('service', `QQ 空间拒绝了请求（subcode=${asNumber(reply.subcode)}）`)
    return reply
  }

  /** Returns how a post refers to the picture. */
  async #upload(image: Buffer): Promise<string> {
    const { data } = await this.#web().ask('up.qzone.qq.com', ({ gTk, uin, skey, pSkey }) => ({
      path: '/cgi-bin/upload/cgi_upload_image',
      query: { g_tk: gTk },
      form: {
        ...{ uin, p_uin: uin, zzpaneluin: uin, skey, p_skey: pSkey },
        ...{ filename: 'filename', uploadtype: 1, albumtype: 7, exttype: 0, refer: 'shuoshuo', upload_hd: 1 },
        ...{ output_type: 'jsonhtml', jsonhtml_callback: 'callback', charset: 'utf-8', output_charset: 'utf-8' },
        ...{ base64: 1, picfile: image.toString('base64') },
      },
    }))
    const { albumid, lloc, type = 0, height = 0, width = 0 } = asFields(data)
    if (!albumid || !lloc) throw unexpectedReply('上传后的图片')
    return ['', albumid, lloc, lloc, type, height, width, '', height, width].map(asText).join(',')
  }
}
