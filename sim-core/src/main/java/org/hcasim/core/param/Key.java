package org.hcasim.core.param;

import com.google.common.collect.ImmutableList;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One declared key of a record: what the binder, the schema and the reference page all read.
 *
 * @param holder the accessor of the {@link Included} record that declares it, if one does
 */
public record Key(
    String name,
    Param param,
    Type type,
    boolean nullable,
    Method accessor,
    @Nullable Method holder) {
  private static final ClassValue<ImmutableList<Key>> DECLARED =
      new ClassValue<>() {
        @Override
        protected ImmutableList<Key> computeValue(Class<?> record) {
          ImmutableList.Builder<Key> keys = ImmutableList.builder();
          for (RecordComponent component : record.getRecordComponents()) {
            if (component.isAnnotationPresent(Included.class)) {
              for (RecordComponent inner : component.getType().getRecordComponents()) {
                keys.add(of(inner, accessorOf(component)));
              }
            } else {
              keys.add(of(component, null));
            }
          }
          return keys.build();
        }
      };

  /** The keys of a record, in the order declared. */
  public static ImmutableList<Key> allOf(Class<?> record) {
    return DECLARED.get(record);
  }

  /** Whether the type is a record whose components are all keys. */
  public static boolean declaredBy(Class<?> type) {
    RecordComponent[] components = type.getRecordComponents();
    return components != null
        && (components.length == 0
            || components[0].isAnnotationPresent(Param.class)
            || components[0].isAnnotationPresent(Included.class));
  }

  private static Key of(RecordComponent component, @Nullable Method holder) {
    Param param = component.getAnnotation(Param.class);
    if (param == null) {
      throw new IllegalArgumentException(component.getAccessor() + " lacks @Param");
    }
    boolean nullable = component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    return new Key(
        param.key(), param, component.getGenericType(), nullable, accessorOf(component), holder);
  }

  private static Method accessorOf(RecordComponent component) {
    Method accessor = component.getAccessor();
    accessor.setAccessible(true);
    return accessor;
  }

  public static Class<?> rawClass(Type type) {
    return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
  }

  public static Type typeArgument(Type type, int index) {
    return ((ParameterizedType) type).getActualTypeArguments()[index];
  }

  /** The record among whose keys it stands. */
  public Class<?> owner() {
    return (holder == null ? accessor : holder).getDeclaringClass();
  }

  public boolean required() {
    return !nullable && param.byDefault().isEmpty();
  }

  /** The constants of its enum that it offers. */
  public List<String> choices(Class<?> enumType) {
    return Params.constantNames(enumType).stream()
        .filter(each -> !each.equals(param.except()))
        .toList();
  }

  /** The bounds in words, such as {@code from 1 to 64, a power of two}; empty if there are none. */
  public String range() {
    String min = param.min();
    String max = param.max();
    String bounds;
    if (min.isEmpty()) {
      bounds = max.isEmpty() ? "" : "at most " + max;
    } else {
      bounds = max.isEmpty() ? "at least " + min : "from " + min + " to " + max;
    }
    return param.powerOfTwo() ? ("a power of two " + bounds).strip() : bounds;
  }

  @Nullable Object valueIn(Object record) {
    try {
      return accessor.invoke(holder == null ? record : holder.invoke(record));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(accessor.toString(), e);
    }
  }
}
