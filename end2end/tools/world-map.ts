// Draws public/world.svg, the map that the statistics page shades: one line for each country, sorted by its code.
import { readFileSync, writeFileSync } from "node:fs";
import { geoArea, geoNaturalEarth1, geoPath } from "d3-geo";
import isoCountries from "i18n-iso-countries";
import { merge } from "topojson-client";
import type { MultiPolygon, Polygon, Topology } from "topojson-specification";

type Point = [x: number, y: number];
type Country = (Polygon | MultiPolygon) & { id?: string; properties: { name: string } };
type Atlas = Topology & { objects: { countries: { geometries: Country[] } } };
type Shape = ReturnType<typeof merge>;

const width = 1000;
const height = 440;
const dotRadius = 2.5;
// Natural Earth gives these no ISO number.
const codesByName: Record<string, string | undefined> = { Kosovo: "XK", Somaliland: "SO", "N. Cyprus": "CY" };

function readShapes(scale: "110m" | "50m"): Map<string, Shape> {
  const file = new URL(import.meta.resolve(`world-atlas/countries-${scale}.json`));
  const atlas = JSON.parse(readFileSync(file, "utf8")) as Atlas;
  const parts = new Map<string, Country[]>();
  for (const country of atlas.objects.countries.geometries) {
    const code = country.id ? isoCountries.numericToAlpha2(country.id) : codesByName[country.properties.name];
    if (code && code !== "AQ") parts.set(code, [...(parts.get(code) ?? []), country]);
  }
  return new Map([...parts].map(([code, countries]) => [code, merge(atlas, countries)]));
}

const coarse = readShapes("110m");
const fine = readShapes("50m");
// Centred on 11° E, the map's edge runs through the Bering Strait and leaves Russia whole.
const projection = geoNaturalEarth1().rotate([-11, 0]).fitExtent(
  [[dotRadius, dotRadius], [width - dotRadius, height - dotRadius]],
  { type: "GeometryCollection", geometries: [...fine.values()] },
);

/** Empty where rounding leaves the ring no area. */
function ringPath(ring: Point[]): string {
  const steps: Point[] = [];
  for (let i = 1; i < ring.length; i++) {
    let [dx, dy] = [ring[i][0] - ring[i - 1][0], ring[i][1] - ring[i - 1][1]];
    // Steps along one line become one step.
    const last = steps.at(-1);
    if (last && dx * last[1] === dy * last[0]) {
      steps.pop();
      [dx, dy] = [dx + last[0], dy + last[1]];
    }
    if (dx || dy) steps.push([dx, dy]);
  }
  if (steps.length < 2) return "";
  return `M${ring[0].join(" ")}l${steps.flat().join(" ").replaceAll(" -", "-")}z`;
}

function outline(shape: Shape): string {
  const rings: Point[][] = [];
  const lineTo = (x: number, y: number) => rings.at(-1)?.push([Math.round(x), Math.round(y)]);
  const moveTo = (x: number, y: number) => rings.push([[Math.round(x), Math.round(y)]]);
  geoPath(projection, { moveTo, lineTo, beginPath() {}, closePath() {}, arc() {} })(shape);
  return rings.map(ringPath).join("");
}

/** On the largest island, because the centroid of a scattered country can lie far from all of it. */
function dot(shape: Shape): string {
  const [largest] = shape.coordinates
    .map((coordinates) => ({ type: "Polygon" as const, coordinates }))
    .sort((a, b) => geoArea(b) - geoArea(a));
  const [x, y] = geoPath(projection).centroid(largest);
  const half = (dx: number) => `a${dotRadius} ${dotRadius} 0 1 0 ${dx} 0`;
  return `M${Math.round(x - dotRadius)} ${Math.round(y)}${half(2 * dotRadius)}${half(-2 * dotRadius)}z`;
}

const paths = [...fine].map(([code, detailed]) => {
  const shape = coarse.get(code);
  return `<path id="${code}" d="${(shape && outline(shape)) || dot(detailed)}"/>`;
});
const lines = [
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" fill="#8b938f" fill-opacity=".22">`,
  "<!-- Made with Natural Earth (public domain) through world-atlas. Regenerate with `npm run map` in end2end. -->",
  ...paths.sort(),
  "</svg>",
];
writeFileSync(new URL("../../public/world.svg", import.meta.url), `${lines.join("\n")}\n`);
