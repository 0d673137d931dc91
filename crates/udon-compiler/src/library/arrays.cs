// Multidimensional arrays, indices and ranges.
using System;

namespace Scenewright.Internal
{
    sealed class Rank2<T> { }
    sealed class Rank3<T> { }
    sealed class Rank4<T> { }
    sealed class Rank5<T> { }
    sealed class Rank6<T> { }
    sealed class Rank7<T> { }
    sealed class Rank8<T> { }

    static class Slices
    {
        public static T[] Part<T>(T[] array, int start, int length)
        {
            T[] part = new T[length];
            Array.Copy(array, start, part, 0, length);
            return part;
        }
    }
}
