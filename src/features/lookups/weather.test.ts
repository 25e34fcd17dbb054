import { expect, test } from 'vitest'
import { SERVICE_REPLIES } from '../../../test/support/service-replies.ts'
import { webApp } from '../../../test/support/web.ts'

const town = (name, population, admin1, country) => ({
  ...{ name, population, admin1, country },
  ...{ latitude: 1, longitude: 1, feature_code: 'PPL' },
})

/** By language, in the gazetteer's order, which weighs size against how much of the name was given. */
const GAZETTEER = {
  en: [
    town('Bath', 94_000),
    town('Bathinda', 285_000),
    town('Berlin', 3_400_000),
    town('Berl', 300),
    town('Cologne', 963_000, 'North Rhine-Westphalia', 'Germany'),
    town('Paris', 2_100_000, 'Île-de-France', 'France'),
    town('Paris', 25_000, 'Texas', 'United States'),
    town('Washington D.C.', 690_000),
  ],
  zh: [
    town('Cologne', 7000, '伦巴第', '意大利'),
    town('海南市', 50_000, '和歌山县', '日本'),
    town('中山市', 3_000_000, '广东'),
    town('中山区', 300_000, '辽宁'),
    town('朝阳', 3_400_000, '北京市'),
    town('朝阳市', 400_000, '辽宁'),
    town('吉林市', 1_800_000, '吉林'),
    town('哈尔滨市', 5_000_000, '黑龙江'),
  ],
}

function search({ query: { name: asked, language } }) {
  const matches = ({ name }) => (asked.length > 2 ? name.startsWith(asked) : name === asked)
  return { generationtime_ms: 1, results: GAZETTEER[language].filter(matches) }
}

test('the weather is for the place named, or for none', async () => {
  const { run, text } = await webApp({ ...SERVICE_REPLIES, '/geocoding/v1/search': search })
  const places = {
    Bath: 'Bath',
    Berl: 'Berl',
    Washington: 'Washington D.C.',
    Cologne: 'Germany North Rhine-Westphalia Cologne',
    'Paris, texas': 'United States Texas Paris',
    中山区: '辽宁 中山区',
    辽宁朝阳: '辽宁 朝阳市',
    '辽宁 朝阳': '辽宁 朝阳市',
    '朝阳，辽宁': '辽宁 朝阳市',
    北京市朝阳区: '北京市 朝阳',
    吉林: '吉林 吉林市',
    黑龙江省哈尔滨: '黑龙江 哈尔滨市',
  }
  for (const [city, place] of Object.entries(places))
    expect([city, (await run('get_weather', { city })).place]).toEqual([city, place])
  expect(await text('get_weather', { city: 'Bathin' })).toMatch(/^\[失败:param\].*是不是 Bathinda/s)
  for (const city of ['海南', '吉林省', '广西壮族自治区'])
    expect(await text('get_weather', { city })).toMatch(/^\[失败:param\].*省会/s)
})
