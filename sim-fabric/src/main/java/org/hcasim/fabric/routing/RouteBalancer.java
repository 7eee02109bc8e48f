package org.hcasim.fabric.routing;

import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hcasim.fabric.routing.SwitchMesh.Search;
import org.hcasim.fabric.routing.SwitchMesh.Trunk;
import org.jspecify.annotations.Nullable;

/**
 * Takes the destinations switch by switch, and gives each the link that has fewest so far, among
 * those on a shortest path.
 *
 * <p>A switch counts only the destinations whose packets can come to it. If it counted all, the
 * tiers of a tree would choose alike, and each upper switch would use one uplink.
 */
final class RouteBalancer {
  private final SwitchMesh mesh;

  /** By trunk: the destinations that use it. */
  private final int[] load;

  /**
   * By destination switch, by switch, and by the destination's slot: the trunk. A row of one entry
   * holds for every slot, and an empty one means that there is no route.
   */
  private final Trunk[][][] rows;

  /** Equal rows are stored once. In a regular fabric a switch has only a few. */
  private final Map<List<Trunk>, Trunk[]> distinctRows = new HashMap<>();

  /** After a failure, the routes of {@code healthy} stay wherever they are still shortest. */
  RouteBalancer(SwitchMesh mesh, BitSet withdrawnCables, @Nullable RouteBalancer healthy) {
    this.mesh = mesh;
    load = healthy == null ? new int[mesh.trunkCount()] : healthy.load.clone();
    rows = new Trunk[mesh.switchCount()][][];
    for (int target = 0; target < rows.length; target++) {
      if (mesh.portsOf(target) > 0) {
        routeTo(target, mesh.search(target, withdrawnCables), healthy);
      }
    }
    distinctRows.clear();
  }

  @Nullable Trunk trunk(int here, int target, int slot) {
    Trunk[] row = rows[target][here];
    return row.length == 0 ? null : row[row.length == 1 ? 0 : slot];
  }

  /** The farthest switches choose first, so that the nearer ones know what comes to them. */
  private void routeTo(int target, Search search, @Nullable RouteBalancer healthy) {
    int slots = mesh.portsOf(target);
    BitSet comes = new BitSet();
    Trunk[][] table = search.nearer().clone();
    List<Integer> others = search.reached().subList(1, search.reached().size());
    for (int here : Lists.reverse(others)) {
      LeastLoaded choice = new LeastLoaded(search.nearer()[here]);
      Trunk[] row = new Trunk[slots];
      for (int slot = 0; slot < slots; slot++) {
        boolean counts = mesh.portsOf(here) > 0 || comes.get(here * slots + slot);
        Trunk kept = healthy == null ? null : healthy.trunk(here, target, slot);
        if (kept != null && choice.has(kept)) {
          row[slot] = kept;
        } else if (counts) {
          row[slot] = choice.take();
          if (kept != null) {
            load[kept.number()]--;
          }
        } else {
          // Only a failure elsewhere can bring this destination's packets here.
          row[slot] = choice.candidates[(target + slot) % choice.candidates.length];
        }
        if (counts) {
          comes.set(row[slot].farSwitch() * slots + slot);
        }
      }
      table[here] = shared(choice.candidates.length == 1 ? choice.candidates : row);
    }
    rows[target] = table;
  }

  private Trunk[] shared(Trunk[] row) {
    return distinctRows.computeIfAbsent(Arrays.asList(row), key -> row);
  }

  /** Gives out the first of the least loaded candidates, without searching them all each time. */
  private final class LeastLoaded {
    final Trunk[] candidates;
    private int least = Integer.MAX_VALUE;
    private int next;

    LeastLoaded(Trunk[] candidates) {
      this.candidates = candidates;
      for (Trunk trunk : candidates) {
        least = Math.min(least, load[trunk.number()]);
      }
    }

    boolean has(Trunk trunk) {
      return Arrays.asList(candidates).contains(trunk);
    }

    Trunk take() {
      while (load[candidates[next].number()] > least) {
        if (++next == candidates.length) {
          next = 0;
          least++;
        }
      }
      load[candidates[next].number()]++;
      return candidates[next];
    }
  }
}
