using System;
using System.Collections;
using System.Collections.Generic;
using System.Threading;
using StandIn;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.SceneManagement;
using static TestGame;

/// <summary>Targets that are awkward, and code that goes wrong.</summary>
public static class FaultsScene
{
    public static void Build()
    {
        var canvas = Make.Screen();
        Make.Button(canvas, "Twin", 20, 500, () => Say("first twin"));
        Make.Button(canvas, "Twin", 160, 500, () => Say("second twin"));
        Make.Button(canvas, "a[1]+(x)*?", 300, 500, () => Say("odd name"));
        Make.Button(canvas, "設定 \"é\"/\\ 🎮", 440, 500, () => Say("other script"));
        Make.Button(canvas, "Disabled", 20, 440, () => Say("disabled")).interactable = false;
        var group = Make.Frame(canvas, "Group", 160, 440).AddComponent<CanvasGroup>();
        group.interactable = false;
        Make.Button(group.transform, "Grouped", 0, 0, () => Say("grouped"));
        Make.Button(canvas, "Covered", 300, 440, () => Say("covered"));
        Make.Box(canvas, "Cover", 290, 430, 140, 60).GetComponent<UnityEngine.UI.Image>().color = Color.red;
        Make.Button(canvas, "Hidden", 440, 440, () => Say("hidden")).gameObject.SetActive(false);
        Make.Button(canvas, "Outside", 900, 440, () => Say("outside"));
        Make.Button(canvas, "Throw", 20, 380, () => throw new InvalidOperationException("the button broke"));
        Make.Button(canvas, "Freeze", 160, 380, () => Thread.Sleep(int.Parse(Loop.Argument("-freeze") ?? "1500")));
        Make.Box(canvas, "Leave", 300, 380).AddComponent<LeaveWhenPressed>();
        var late = Make.Label(canvas, "Late", "here", 580, 380).gameObject;
        late.SetActive(false);
        var awkward = new GameObject("Awkward").AddComponent<Awkward>();
        Make.Button(canvas, "Later", 440, 380, () => awkward.StartCoroutine(Show(late)));
        var cube = new GameObject("Cube").AddComponent<MeshRenderer>();
        (cube.sharedMaterial, cube.transform.position) = (new Material { name = "Stone", color = Color.green }, new Vector3(0, -2, 0));
        new GameObject("Behind").AddComponent<MeshRenderer>().transform.position = new Vector3(0, 0, -20);
    }

    private static IEnumerator Show(GameObject late)
    {
        yield return new WaitForSeconds(0.25f);
        late.SetActive(true);
        Debug.Log($"shown in frame {Time.frameCount}");
    }
}

public class LeaveWhenPressed : MonoBehaviour, IPointerDownHandler, IPointerUpHandler, IPointerClickHandler, IDragHandler
{
    public void OnPointerDown(PointerEventData data) => SceneManager.LoadScene("Menu");
    public void OnPointerUp(PointerEventData data) { }
    public void OnPointerClick(PointerEventData data) => Say("clicked while leaving");
    public void OnDrag(PointerEventData data) { }
}

public class Awkward : MonoBehaviour
{
    public class Ring
    {
        public Ring next;
    }

    public float notANumber = float.NaN;
    public string halfAPair = "\ud83d";
    public LogType kind = LogType.Warning;
    public Ring ring = new Ring();
    [SerializeField] private int secret = 7;
    private int unserialized = 8;

    public int Broken => throw new InvalidOperationException("the getter broke");
    public int Sum => secret + unserialized;
    [Obsolete] public int Old => throw new InvalidOperationException("the obsolete getter ran");

    public IEnumerable<int> Endless
    {
        get
        {
            while (true) yield return 1;
        }
    }

    private void Awake() => ring.next = ring;
}
