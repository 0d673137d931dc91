using UdonSharp;

// A recursive sort.
public class QuickSort : UdonSharpBehaviour
{
    int[] items = new int[150];

    void Swap(int a, int b)
    {
        int kept = items[a];
        items[a] = items[b];
        items[b] = kept;
    }

    int Partition(int low, int high)
    {
        int pivot = items[high], split = low;
        for (int i = low; i < high; i++)
            if (items[i] < pivot) Swap(i, split++);
        Swap(split, high);
        return split;
    }

    [RecursiveMethod]
    void Sort(int low, int high)
    {
        if (low >= high) return;
        int split = Partition(low, high);
        Sort(low, split - 1);
        Sort(split + 1, high);
    }

    int Work()
    {
        for (int i = 0; i < items.Length; i++) items[i] = i * i * 37 % 1009;
        Sort(0, items.Length - 1);
        return items[40] * 1000 + items[100];
    }

    [UdonTest]
    public void Run() => Assert.AreEqual(271706, Work());
}
