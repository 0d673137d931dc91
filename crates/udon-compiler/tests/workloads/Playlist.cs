using UdonSharp;

// A queue in an array: look-ups by name, insertions and removals.
public class Playlist : UdonSharpBehaviour
{
    string[] titles = new string[40];
    int count;

    bool Has(string title)
    {
        for (int i = 0; i < count; i++)
            if (titles[i] == title) return true;
        return false;
    }

    void Insert(int place, string title)
    {
        for (int i = count; i > place; i--) titles[i] = titles[i - 1];
        titles[place] = title;
        count++;
    }

    void RemoveAt(int place)
    {
        for (int i = place; i < count - 1; i++) titles[i] = titles[i + 1];
        titles[--count] = null;
    }

    int Work()
    {
        int refused = 0;
        for (int request = 0; request < 120; request++)
        {
            string title = "Track " + request * request % 61;
            if (Has(title)) refused++;
            else Insert(request % 3 == 0 ? 0 : count, title);
            if (count > 16) RemoveAt(0);
        }
        return refused * 100 + titles[3].Length;
    }

    [UdonTest]
    public void Run() => Assert.AreEqual(3308, Work());
}
