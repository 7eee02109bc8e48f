// Draws the data of XyChart and BarChart. Names come from users: they reach ECharts only as
// plain labels, or escaped in tooltips.
(() => {
  'use strict';
  const PALETTE = ['#2563a8', '#e07b1a', '#23855b', '#c8382e', '#7b55b5', '#1a9bb0', '#a8761f', '#c2528f', '#6b8e23', '#5b6675'];
  const SYMBOLS = ['circle', 'rect', 'triangle', 'diamond', 'emptyCircle', 'emptyRect', 'emptyTriangle', 'emptyDiamond'];
  const INK = '#1c2430', MUTED = '#5b6675', FAINT = '#a9b2be', GRID = '#edf0f3';
  const charts = JSON.parse(document.getElementById('chart-data').textContent);
  const escaped = text => echarts.format.encodeHTML(String(text));
  const distinct = items => [...new Set(items)];
  const number = value => value !== 0 && Math.abs(value) < 1e-3 ? Number(value.toPrecision(3)).toExponential()
    : Number(Math.abs(value) >= 1000 ? Math.round(value) : value.toPrecision(4)).toLocaleString('en-US', {maximumFractionDigits: 6});
  const bytes = value => value >= 2 ** 30 ? value / 2 ** 30 + 'G' : value >= 2 ** 20 ? value / 2 ** 20 + 'M' : value >= 1024 ? value / 1024 + 'K' : number(value);
  const NS_IN = {s: 1e9, ms: 1e6, us: 1e3, ns: 1};
  const time = ns => {
    const unit = Object.keys(NS_IN).find(name => Math.abs(ns) >= NS_IN[name]) || 'ns';
    return `${number(ns / NS_IN[unit])} ${unit}`;
  };
  const withUnit = (value, scale) => scale.kind === 'category' ? scale.labels[value]
    : Object.hasOwn(NS_IN, scale.unit) ? time(value * NS_IN[scale.unit])
    : (scale.kind === 'percentile' ? Number(value.toFixed(5)) : number(value)) + (scale.unit === '%' ? '' : ' ') + scale.unit;

  // A mark looks the same in every chart of the page.
  const marks = distinct(charts.flatMap(chart => (chart.series || []).flatMap(series => series.points.map(point => point[3]))).filter(Boolean));
  const cycle = (list, index) => list[index % list.length];

  // Logarithmic scales are drawn on a linear axis, whose ticks are easier to place.
  const WARPS = {
    log: {to: Math.log10, tick: at => number(10 ** at)},
    log2: {to: Math.log2, tick: (at, unit) => unit === 'B' ? bytes(2 ** at) : number(2 ** at)},
    percentile: {to: value => -Math.log10(1 - value / 100), tick: at => Number((100 - 100 / 10 ** at).toFixed(8)) + ''},
  };
  const warp = (scale, value) => {
    const at = value === null ? NaN : WARPS[scale.kind] ? WARPS[scale.kind].to(value) : value;
    return Number.isFinite(at) ? at : null;
  };

  function axis(scale, values, nameGap, maxTicks) {
    const option = {
      type: 'value', name: scale.title + (scale.unit ? ` (${scale.unit})` : ''), nameLocation: 'middle', nameGap,
      nameTextStyle: {color: MUTED}, axisLine: {onZero: false, lineStyle: {color: FAINT}}, axisTick: {show: false},
      splitLine: {lineStyle: {color: GRID}}, axisLabel: {color: MUTED, formatter: number, hideOverlap: true},
    };
    const warped = values.map(value => warp(scale, value)).filter(at => at !== null);
    if (scale.kind === 'category') {
      Object.assign(option, {type: 'category', data: scale.labels});
      Object.assign(option.axisLabel, {formatter: label => label, interval: scale.labels.length <= maxTicks ? 0 : 'auto', width: 130, overflow: 'truncate'});
    } else if (WARPS[scale.kind] && warped.length) {
      option.min = Math.floor(warped.reduce((a, b) => Math.min(a, b)) + 1e-9);
      option.max = Math.max(option.min + 1, Math.ceil(warped.reduce((a, b) => Math.max(a, b)) - 1e-9));
      option.interval = Math.ceil((option.max - option.min) / maxTicks);
      option.max += (option.interval - (option.max - option.min) % option.interval) % option.interval;
      option.axisLabel.formatter = at => WARPS[scale.kind].tick(at, scale.unit);
    }
    return option;
  }

  function xy(chart, width) {
    const names = distinct(chart.series.map(series => series.name));
    const all = chart.series.flatMap(series => series.points).filter(point => point[1] !== null);
    const marked = marks.filter(mark => all.some(point => point[3] === mark));
    // Colour tells series apart where there are several, and otherwise marks.
    const byMark = names.length === 1 && marked.length > 0;
    const colourOf = series => byMark ? FAINT : cycle(PALETTE, names.indexOf(series.name));
    const markColour = mark => byMark ? cycle(PALETTE, marks.indexOf(mark)) : MUTED;
    const place = (x, y) => [warp(chart.x, x), warp(chart.y, y)];
    // Series stand side by side within a category, unless error bars tie them to its middle.
    const spread = chart.x.kind === 'category' && !all.some(point => point[2] > 0) ? Math.min(12, 40 / names.length) : 0;
    const item = (series, point) => ({value: place(point[0], point[1]), point, owner: series.name,
      symbolOffset: [spread * (names.indexOf(series.name) - (names.length - 1) / 2), 0]});
    const size = all.length > 150 ? 5 : 9;
    const drawn = chart.series.map(series => ({
      name: series.name, color: colourOf(series), type: series.style === 'dots' ? 'scatter' : 'line',
      data: series.points.filter(point => series.style !== 'dots' || !point[3]).map(point => item(series, point)),
      // Without a zlevel, ECharts 5.3.1 warns when the pointer rests on a line.
      zlevel: 0, symbol: 'circle', symbolSize: series.style === 'dots' ? size : 6, showSymbol: series.points.length === 1,
      lineStyle: {width: series.style === 'dashes' ? 1.5 : 2, type: series.style === 'dashes' ? 'dashed' : 'solid'},
    }));
    for (const series of chart.series) {
      const bars = series.points.filter(point => point[2] > 0 && point[1] !== null)
        .map(point => [point[1] - point[2], point[1] + point[2]].map(y => ({coord: place(point[0], y)})))
        .filter(ends => ends.every(end => !end.coord.includes(null)));
      drawn.push({name: series.name, type: 'line', data: [], color: colourOf(series),
        markLine: {silent: true, symbol: 'none', precision: 9, lineStyle: {type: 'solid', width: 1.5}, data: bars}});
    }
    for (const mark of marked) {
      drawn.push({
        name: mark, type: 'scatter', z: 3, color: markColour(mark), symbol: cycle(SYMBOLS, marks.indexOf(mark)), symbolSize: size, itemStyle: {opacity: 1},
        data: chart.series.flatMap(series => series.points.filter(point => point[3] === mark)
          .map(point => ({...item(series, point), itemStyle: {color: byMark ? markColour(mark) : colourOf(series)}}))),
      });
    }
    drawn.push({type: 'line', data: [], markLine: {
      silent: true, symbol: 'none', precision: 9, lineStyle: {color: MUTED, type: 'dashed'},
      data: chart.rules.map(rule => ({[rule.axis + 'Axis']: warp(chart[rule.axis], rule.at),
        label: {color: INK, formatter: () => rule.label, position: rule.axis === 'x' ? 'end' : 'insideStartTop'}})),
    }});
    const legend = (data, top) => ({type: 'scroll', data, top, left: 0, itemWidth: 14, itemHeight: 10, textStyle: {color: INK}});
    const lineIcon = name => chart.series.some(series => series.name === name && series.style === 'dots') ? {name} : {name, icon: 'path://M0 0h14v3H0z'};
    const rows = [names.length > 1 ? names.map(lineIcon) : [], marked].filter(row => row.length);
    const rulesOn = name => chart.rules.filter(rule => rule.axis === name).map(rule => rule.at);
    const yAxis = axis(chart.y, all.map(point => point[1]).concat(rulesOn('y')), 52, 8);
    const highest = all.reduce((most, point) => Math.max(most, point[1] + (point[2] || 0)), 0);
    const needed = Math.max(...rulesOn('y'), highest);
    // An unseen point stretches the axis over rules and error bars.
    drawn.push({type: 'scatter', silent: true, symbolSize: 0, tooltip: {show: false}, data: all.length ? [place(all[0][0], needed)] : []});
    const dense = !marked.length && chart.series.every(series => series.style !== 'dots');
    const describe = ({point, owner}) => [
      `<b>${escaped(withUnit(point[1], chart.y))}</b>${point[2] > 0 ? ' &plusmn; ' + escaped(withUnit(point[2], chart.y)) : ''} at ${escaped(withUnit(point[0], chart.x))}`,
      ...[names.length > 1 && owner, point[3], point[4]].filter(Boolean).map(escaped)].join(dense ? ', ' : '<br>');
    return {
      grid: {left: 70, right: 26, top: 24 + 22 * rows.length, bottom: 46},
      legend: rows.map((row, index) => legend(row, 22 * index)),
      tooltip: {trigger: dense ? 'axis' : 'item', confine: true,
        formatter: hit => [hit].flat().map(one => one.data).filter(data => data.point && data.point[1] !== null).map(describe).join('<br>')},
      xAxis: axis(chart.x, all.map(point => point[0]), 28, Math.max(4, Math.floor(width / 48))),
      yAxis,
      series: drawn,
    };
  }

  function bars(chart, width) {
    const colourOf = bar => ({plain: PALETTE[0], highlight: PALETTE[1], total: MUTED, change: bar.value > 0 ? PALETTE[3] : PALETTE[2]})[bar.style];
    const text = bar => (bar.style === 'change' && bar.value > 0 ? '+' : '') + withUnit(bar.value, chart.x);
    const xAxis = axis(chart.x, [], 28, 8);
    if (chart.x.unit === '%' && chart.bars.every(bar => bar.value >= 0 && bar.value <= 100)) {
      xAxis.max = 100;
    }
    const labelWidth = Math.min(width * 0.42, chart.bars.reduce((most, bar) => Math.max(most, 7 * bar.label.length + 6), 0));
    return {
      grid: {left: labelWidth + 12, right: 72, top: 6, bottom: 46},
      tooltip: {confine: true, formatter: hit => `${escaped(chart.bars[hit.dataIndex].label)}: <b>${escaped(text(chart.bars[hit.dataIndex]))}</b>`},
      xAxis,
      yAxis: {type: 'category', inverse: true, data: chart.bars.map(bar => bar.label), axisTick: {show: false},
        axisLine: {lineStyle: {color: FAINT}}, axisLabel: {color: INK, interval: 0, width: labelWidth, overflow: 'truncate'}},
      series: [
        {type: 'bar', stack: 'all', silent: true, color: 'transparent', data: chart.bars.map(bar => Math.max(0, bar.from + Math.min(0, bar.value)))},
        {type: 'bar', stack: 'all', barMaxWidth: 18, barMinHeight: 1,
          label: {show: true, position: 'right', color: INK, formatter: hit => text(chart.bars[hit.dataIndex])},
          data: chart.bars.map(bar => ({value: bar.style === 'change' ? Math.abs(bar.value) : bar.value, itemStyle: {color: colourOf(bar)}}))},
      ],
    };
  }

  for (const element of document.querySelectorAll('.chart')) {
    const chart = charts[element.dataset.chart];
    const view = echarts.init(element, null, {renderer: 'svg'});
    view.setOption({animation: false, textStyle: {fontFamily: getComputedStyle(element).fontFamily},
      ...(chart.type === 'xy' ? xy : bars)(chart, element.clientWidth)});
    new ResizeObserver(() => view.resize()).observe(element);
  }
})();
