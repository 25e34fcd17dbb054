declare module 'opencc-js/dict/TSCharacters' {
  /** `傳 传|統 统|…` */
  const pairs: string
  export default pairs
}
