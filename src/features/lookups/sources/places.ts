import * as z from 'zod'
import { Failure } from '../../../core/failure.ts'
import { foldWidthAndCase } from '../../../core/text.ts'
import { optionalText } from '../../../net/optional-text.ts'
import { type Lookup, openService } from './open.ts'

const place = z.object({
  name: z.string(),
  latitude: z.number(),
  longitude: z.number(),
  population: z.number().default(0),
  feature_code: optionalText,
  country: optionalText,
  admin1: optionalText,
  admin2: optionalText,
})
type Place = z.output<typeof place>
const placesReply = z.union([
  z.object({ results: z.array(place) }),
  z.object({ generationtime_ms: z.number(), results: z.undefined().optional() }),
])

const HAN = /\p{sc=Han}/u
const PROVINCES =
  '河北|山西|辽宁|吉林|黑龙江|江苏|浙江|安徽|福建|江西|山东|河南|湖北|湖南|广东|海南|四川|贵州|云南|陕西|甘肃|青海|内蒙古|广西|西藏|宁夏|新疆'
const IN_PROVINCE = new RegExp(`^(${PROVINCES})(?:省|(?:壮族|回族|维吾尔)?自治区)?[\\s,，]*([^\\s,，]{2,})?$`)
const IN_CITY = /^(.{2,}?)[省市]\s*([^\s,，]{2,})$/

const isTown = ({ population, feature_code }: Place) => population > 0 || /^PPL[AC]/.test(feature_code)

const liesIn = ({ country, admin1, admin2 }: Place, region: string) =>
  [country, admin1, admin2].some((area) =>
    HAN.test(region)
      ? area && (area.includes(region) || region.includes(area))
      : foldWidthAndCase(area) === foldWidthAndCase(region),
  )

/** The gazetteer matches prefixes, and can rank Berlin above Berl. */
function onlyBeginsWith({ name }: Place, spelling: string): boolean {
  const [whole, start] = [foldWidthAndCase(name), foldWidthAndCase(spelling)]
  return whole.startsWith(start) && /^(?![市县区镇乡旗州])\p{L}/u.test(whole.slice(start.length))
}

function nameAndRegion(city: string): { name: string; region?: string } {
  const [, province, inProvince] = IN_PROVINCE.exec(city) ?? []
  // The gazetteer does not search provinces, so it would answer with some town of the same name.
  if (province && !inProvince && city !== '吉林')
    throw new Failure('param', `${city} 范围太大`, { hint: '写其中的一个城市，如它的省会' })
  const local = inProvince ?? city
  const [, outer = inProvince && province, rest = local] = IN_CITY.exec(local) ?? []
  const [name = city, region = outer] = rest.split(/\s*[,，]\s*|(?<=\p{sc=Han})\s+/u)
  return { name, region }
}

/** The gazetteer lists a Chinese city with or without 市, and the other spelling is often some village. */
function spellingsOf(name: string): string[] {
  if (!HAN.test(name)) return [name]
  const stem = name.replace(/(?<=..)[市县区]$/, '')
  return [...new Set(/[县区]$/.test(name) ? [name, stem] : [name, stem, `${stem}市`])]
}

export async function findPlace(lookup: Lookup, city: string): Promise<Place> {
  const { name, region } = nameAndRegion(city)
  // It searches local names and those of one language: in Chinese, Cologne is only a town in Italy.
  const query = { language: HAN.test(city) ? 'zh' : 'en', count: region ? 100 : 20 }
  const service = openService(lookup, 'geocoding')
  const searches = await Promise.all(
    spellingsOf(name).map(async (spelling) => {
      const { results = [] } = await service.json('/v1/search', placesReply, { query: { name: spelling, ...query } })
      const towns = results.filter(isTown)
      const best = towns.find((town) => !onlyBeginsWith(town, spelling) && (!region || liesIn(town, region)))
      return { towns, best }
    }),
  )
  const [found] = searches.flatMap(({ best }) => best ?? []).sort((a, b) => b.population - a.population)
  if (found) return found
  const names = searches.flatMap(({ towns }) => towns).map((town) => `${town.name},${town.admin1 || town.country}`)
  const others = [...new Set(names)].slice(0, 3)
  throw new Failure('param', `没有找到城市 ${city}`, {
    hint: others.length > 0 ? `是不是 ${others.join(' 或 ')}？` : '只写城市名，或改用拼音、英文名，或查它所属的地级市',
  })
}
