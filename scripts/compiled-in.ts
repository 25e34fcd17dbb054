/**
 * What packages have compiled into their WebAssembly without shipping its licences. Check it when one is upgraded:
 * PDFium lists its parts in `third_party/`, and a Rust binary names crates in the paths of its panic messages.
 */
export const COMPILED_IN: Record<string, string> = {
  '@hyzyla/pdfium': `pdfium.wasm is a build of PDFium (BSD-3-Clause), copyright The PDFium Authors, with the libraries that PDFium
links: Abseil (Apache-2.0), Anti-Grain Geometry 2.3 (its own permissive licence), fast_float (MIT), FreeType (FTL),
ICU (Unicode-3.0), libjpeg-turbo (IJG, BSD-3-Clause and Zlib), Little CMS (MIT), OpenJPEG (BSD-2-Clause) and zlib
(Zlib), and with Emscripten's runtime (MIT), which has musl (MIT) and libc++ (Apache-2.0 WITH LLVM-exception).
This software is based in part on the work of the FreeType Team, and in part on the work of the Independent JPEG Group.
The licence texts are with the source: https://pdfium.googlesource.com/pdfium/`,

  '@firecrawl/anydoc-wasm': `anydoc.wasm holds Rust's standard library (MIT OR Apache-2.0) and at least these crates.
MIT: cfb, lopdf, nom, pdf-inspector, quick-xml, serde-wasm-bindgen, zip.
MIT OR Apache-2.0: aes, dlmalloc, flate2, hashbrown, indexmap, log, once_cell, rand, rangemap, regex, regex-automata,
regex-syntax, stringprep, ttf-parser, unicode-bidi, unicode-normalization, wasm-bindgen, weezl.
MIT OR Unlicense: aho-corasick, csv, csv-core, memchr.
MIT OR Apache-2.0 OR Zlib: tinyvec.
(MIT OR Apache-2.0) AND BSD-3-Clause: encoding_rs.
Zlib: zlib-rs.
Cargo.lock at https://github.com/firecrawl/anydoc lists them all, and each crate's source has its licence text.`,
}
