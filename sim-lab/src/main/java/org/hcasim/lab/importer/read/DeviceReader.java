package org.hcasim.lab.importer.read;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.lab.importer.read.DeviceField.FieldLine;
import org.hcasim.lab.importer.read.DevicePort.PortCondition;
import org.jspecify.annotations.Nullable;

/**
 * Reads ibv_devinfo and ibstat. Indentation is ignored. Where grep has cut the headings away, a key
 * that comes again starts the next port or device.
 */
final class DeviceReader {
  private static final Pattern LANE_SPEED =
      Pattern.compile(
          "(\\d{1,4}(?:\\.\\d{1,9})?) ?Gbps.*|.*\\((\\d++)\\)", Pattern.CASE_INSENSITIVE);
  private static final ImmutableMap<String, Integer> LANE_GBPS_BY_CODE =
      ImmutableMap.of("16", 14, "32", 25, "64", 50, "128", 100, "256", 200);
  private static final double FDR10_OVER_QDR = 41.25 / 40;
  private static final ImmutableList<DeviceField> LIMITS =
      ImmutableList.of(
          DeviceField.MAX_QP, DeviceField.MAX_QP_RD_ATOM, DeviceField.MAX_QP_INIT_RD_ATOM);

  private final ListMultimap<String, DevicePort> portsByName = LinkedListMultimap.create();
  private final List<String> unreadable = new ArrayList<>();
  private final Map<DeviceField, String> fields = new EnumMap<>(DeviceField.class);
  private @Nullable ToolLine start;
  private int portCount;
  private int namelessCount;

  /** Returns the tools that were found. */
  Set<String> read(Collection<ToolLine> lines) {
    Set<String> tools = new LinkedHashSet<>();
    String tool = "";
    for (ToolLine line : lines) {
      FieldLine found = DeviceField.find(line.text());
      if (found == null) {
        continue;
      }
      DeviceField field = found.field();
      if (found.value() == null) {
        if (!field.isCommonWord()) {
          unreadable.add(line.place() + ": cannot read " + Names.quote(line.text()));
        }
        continue;
      }
      if (field == DeviceField.PORT && start == null) {
        continue;
      }
      boolean again = fields.containsKey(field);
      boolean named = fields.containsKey(DeviceField.NAME);
      if (field == DeviceField.NAME
          || !found.tool().equals(tool)
          || (again && !(field.isOfPort() && named))) {
        endDevice();
      } else if (again) {
        int next = endPort() + 1;
        fields.keySet().removeIf(DeviceField::isOfPort);
        if (field != DeviceField.PORT) {
          fields.put(DeviceField.PORT, String.valueOf(next));
        }
      }
      tool = found.tool();
      tools.add(tool);
      start = start == null ? line : start;
      fields.put(field, found.value());
    }
    endDevice();
    return tools;
  }

  List<DevicePort> ports() {
    return List.copyOf(portsByName.values());
  }

  List<String> unreadable() {
    return unreadable;
  }

  private void endDevice() {
    endPort();
    fields.clear();
    start = null;
  }

  /** Returns its number. */
  private int endPort() {
    int number = Integer.parseInt(fields.getOrDefault(DeviceField.PORT, "1"));
    // A firmware version alone is as likely to be a disk's.
    if (start == null
        || Set.of(DeviceField.FIRMWARE, DeviceField.PORT).containsAll(fields.keySet())) {
      return number;
    }
    if (++portCount > Transcript.MAX_DEVICES) {
      throw start.error(
          "the input is past the limit of " + Format.count(Transcript.MAX_DEVICES, "port"));
    }
    String device = fields.get(DeviceField.NAME);
    Layer layer = layer();
    add(
        new DevicePort(
            start.place(),
            device == null ? DevicePort.NAMELESS + ++namelessCount : device,
            number,
            product(),
            fields.getOrDefault(DeviceField.FIRMWARE, "").isEmpty()
                ? null
                : fields.get(DeviceField.FIRMWARE),
            condition(),
            layer,
            bitsPerSecond(layer),
            number(DeviceField.WIDTH),
            number(DeviceField.MTU),
            limits()));
    return number;
  }

  /** Two tools, or two like machines, describe one port. Those that disagree stay apart. */
  private void add(DevicePort port) {
    List<DevicePort> sameName = portsByName.get(port.name());
    for (var earlier = sameName.listIterator(); earlier.hasNext(); ) {
      DevicePort known = earlier.next();
      if (agree(known.product(), port.product())
          && agree(known.condition(), port.condition())
          && agree(known.layer(), port.layer())
          && agree(known.linkBitsPerSecond(), port.linkBitsPerSecond())
          && agree(known.mtuBytes(), port.mtuBytes())) {
        earlier.set(merged(known, port));
        return;
      }
    }
    sameName.add(port);
  }

  private static DevicePort merged(DevicePort a, DevicePort b) {
    return new DevicePort(
        a.place(),
        a.device(),
        a.port(),
        a.product() == null ? b.product() : a.product(),
        a.firmware() == null ? b.firmware() : a.firmware(),
        a.condition() == null ? b.condition() : a.condition(),
        a.layer() == null ? b.layer() : a.layer(),
        a.bitsPerSecond() == null ? b.bitsPerSecond() : a.bitsPerSecond(),
        a.lanes() == null ? b.lanes() : a.lanes(),
        a.mtuBytes() == null ? b.mtuBytes() : a.mtuBytes(),
        a.limits().isEmpty() ? b.limits() : a.limits());
  }

  private static boolean agree(@Nullable Object a, @Nullable Object b) {
    return a == null || b == null || a.equals(b);
  }

  private @Nullable AdapterProduct product() {
    Integer part = number(DeviceField.PART);
    AdapterProduct product = part == null ? null : AdapterProduct.withPartId(part);
    // The firmware tells what a virtual function belongs to, and what grep has cut away.
    boolean isMlx5 = part != null || fields.getOrDefault(DeviceField.NAME, "").startsWith("mlx5");
    return product == null && isMlx5
        ? AdapterProduct.withMlx5Firmware(fields.getOrDefault(DeviceField.FIRMWARE, ""))
        : product;
  }

  private @Nullable PortCondition condition() {
    return switch (Ascii.toLowerCase(fields.getOrDefault(DeviceField.STATE, ""))) {
      case "" -> null;
      case "active" -> PortCondition.ACTIVE;
      case "init", "armed" -> PortCondition.UNMANAGED;
      default -> PortCondition.DOWN;
    };
  }

  private @Nullable Layer layer() {
    String layer = fields.get(DeviceField.LAYER);
    if (layer == null) {
      return null;
    }
    return Ascii.equalsIgnoreCase(layer, "Ethernet") ? Layer.ROCE : Layer.IB;
  }

  private @Nullable Long bitsPerSecond(@Nullable Layer layer) {
    String rate = fields.get(DeviceField.RATE);
    Integer lanes = number(DeviceField.WIDTH);
    Matcher speed = LANE_SPEED.matcher(fields.getOrDefault(DeviceField.SPEED, ""));
    double gbps;
    boolean isFdr10;
    if (rate != null) {
      isFdr10 = rate.contains("(");
      gbps = Double.parseDouble(isFdr10 ? rate.substring(0, rate.indexOf(' ')) : rate);
    } else if (lanes != null && speed.matches()) {
      isFdr10 = speed.group().endsWith("(8)");
      gbps =
          lanes
              * (speed.group(1) == null
                  ? LANE_GBPS_BY_CODE.getOrDefault(speed.group(2), 0)
                  : Double.parseDouble(speed.group(1)));
    } else {
      return null;
    }
    return Math.round(gbps * (isFdr10 && layer != Layer.ROCE ? FDR10_OVER_QDR : 1) * 1e9);
  }

  private ImmutableMap<String, Integer> limits() {
    ImmutableMap.Builder<String, Integer> limits = ImmutableMap.builder();
    for (DeviceField field : LIMITS) {
      Integer value = number(field);
      if (value != null && value > 0) {
        limits.put(Names.of(field), value);
      }
    }
    return limits.buildOrThrow();
  }

  private @Nullable Integer number(DeviceField field) {
    String text = fields.getOrDefault(field, "");
    return text.isEmpty() ? null : Integer.valueOf(text);
  }
}
