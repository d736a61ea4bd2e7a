// Carries what the player chose in the live view, such as a tuning, over to a chart.
import { getChart, getDrawing } from "tutti/api.js";

/**
 * Returns a file's drawing, whose chart has those of the choices that it offers under the same name.
 * @param {File} file @param {Map<string, string>} chosen
 */
export async function drawingWith(file, chosen) {
  const drawing = await getDrawing(file);
  const offered = drawing.chart?.options ?? [];
  const values = Object.fromEntries(
    [...chosen].filter(([name, value]) => offered.some((each) => each.name === name && each.choices?.includes(value))),
  );
  if (Object.keys(values).length === 0) return drawing;
  const options = offered.map((option) => ({ ...option, default: values[option.name] ?? option.default }));
  return { ...drawing, chart: { ...(await getChart(file, values)), options } };
}
